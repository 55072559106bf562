package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import io.github.amqpcontract.Header;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random payloads of a type of records that has every common kind of value. A few are invalid. */
final class PlainPayloads {

    enum State {
        OPEN,
        @JsonProperty("was paid")
        PAID,
        LOST {
            @Override
            public String toString() {
                return "mislaid";
            }
        }
    }

    sealed interface Payment {}

    record Cash() implements Payment {}

    @JsonTypeName("carte bleue é")
    record Card(Optional<String> holder, @Nullable Item deposit) implements Payment {}

    /** Its constructor changes a value, and refuses some. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    record Item(@Size(max = 40) String sku, @Max(100_000) int count, long cents, boolean gift, double grams) {
        Item {

            if (count == 7) {
                throw new IllegalArgumentException("seven");
            }
            if (count == 8) {
                throw new AssertionError();
            }
            sku = sku.strip();
        }
    }

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    @SuppressWarnings("ArrayRecordComponent") // users have such records too
    record Rarities(
            byte oneByte,
            short twoBytes,
            float ratio,
            char letter,
            @Nullable Long boxed,
            Optional<Boolean> flag,
            BigInteger huge,
            byte[] bytes,
            UUID uuid,
            URI uri,
            LocalDate day,
            OffsetDateTime local,
            Duration span) {}

    record Box<T>(T content) {}

    record Parcel(
            @JsonProperty("n°\"") String number,
            BigDecimal total,
            Instant at,
            State state,
            List<Item> items,
            Set<State> states,
            Map<String, List<Optional<Item>>> shelves,
            Payment payment,
            Optional<Rarities> rarities,
            @Nullable List<@Nullable String> tags,
            Box<Integer> box,
            Optional<Parcel> inner) {}

    sealed interface Notice {}

    @JsonPropertyOrder({"parcel", "note"})
    record Sent(
            @Header("x-tenant") String tenant,
            Optional<String> note,
            @Header("x-try") int attempt,
            Parcel parcel) implements Notice {}

    record Lost(
            @Header("x-id") @Nullable UUID id,
            @Header("x-state") Optional<State> state,
            Collection<Payment> refunds) implements Notice {}

    private static final List<String> TEXTS = List.of(
            "", "a", " SKU-1 ", "é€", "😀", "\"\\/\b\n", "\0", "\u007f\u0080\u2028\uffff", "type", "x".repeat(39));

    private final Random random;

    PlainPayloads(Random random) {
        this.random = random;
    }

    Notice notice() {
        return random.nextInt(5) > 0
                ? new Sent(text(), maybe(this::text), random.nextInt(), parcel())
                : new Lost(maybe(this::uuid).orElse(null), maybe(this::state), some(this::payment));
    }

    Parcel parcel() {
        Map<String, List<Optional<Item>>> shelves = new LinkedHashMap<>();
        some(this::text).forEach(key -> shelves.put(key, some(() -> rarely(Optional.empty(), Optional.of(item())))));
        return new Parcel(
                rarely("long é ".repeat(random.nextInt(3000)), text()),
                BigDecimal.valueOf(number(), rarely(1001, random.nextInt(12) - 3)),
                Instant.ofEpochSecond(random.nextInt(), random.nextBoolean() ? 0 : random.nextInt(1_000_000_000)),
                state(),
                rarely(Collections.nCopies(300, item()), some(this::item)),
                new LinkedHashSet<>(some(this::state)),
                shelves,
                payment(),
                maybe(this::rarities),
                maybe(() -> some(() -> rarely(null, text()))).orElse(null),
                new Box<>(rarely(null, random.nextInt())),
                random.nextInt(4) == 0 ? Optional.of(parcel()) : Optional.empty());
    }

    private Rarities rarities() {
        OffsetDateTime time =
                Instant.ofEpochMilli(random.nextLong(1L << 42)).atOffset(ZoneOffset.ofHours(random.nextInt(5) - 2));
        return new Rarities(
                (byte) number(),
                (short) number(),
                random.nextFloat(),
                (char) random.nextInt(0x900),
                maybe(this::number).orElse(null),
                maybe(random::nextBoolean),
                new BigInteger(random.nextInt(100), random),
                text().getBytes(StandardCharsets.UTF_8),
                uuid(),
                URI.create("urn:a:" + number()),
                time.toLocalDate(),
                time,
                Duration.ofNanos(number()));
    }

    private Item item() {
        double grams = random.nextBoolean() ? number() / 8.0 : Double.longBitsToDouble(random.nextLong());
        return new Item(text(), rarely(100_001, 9 + random.nextInt(99)), number(), random.nextBoolean(), grams);
    }

    private Payment payment() {
        return random.nextBoolean()
                ? new Cash()
                : new Card(maybe(this::text), maybe(this::item).orElse(null));
    }

    private State state() {
        return State.values()[random.nextInt(3)];
    }

    private UUID uuid() {
        return new UUID(random.nextLong(), random.nextLong());
    }

    private long number() {
        return random.nextLong() >> random.nextInt(64);
    }

    private String text() {
        return rarely("\ud800", TEXTS.get(random.nextInt(TEXTS.size())));
    }

    private <V> Optional<V> maybe(Supplier<V> value) {
        return random.nextBoolean() ? Optional.empty() : Optional.of(value.get());
    }

    private <V> List<V> some(Supplier<V> value) {
        return Stream.generate(value).limit(random.nextInt(3)).toList();
    }

    private <V> V rarely(V rare, V usual) {
        return random.nextInt(150) == 0 ? rare : usual;
    }
}
