package io.github.amqpcontract.client.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.LongStringHelper;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.wire.DeathRecord;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.MessageVersion;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.TransitHeaders;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Gives whatever AMQP's properties can hold to all that reads a delivery. For a long run, set {@code fuzz.seconds} and
 * {@code fuzz.seed}.
 */
class PropertiesFuzzTest {
    private static final int ROUNDS = 1_500;
    private static final int FRAME_MAX = 131_072;
    private static final Queue QUEUE = Queue.quorum("orders").deadLetterQueue();
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "0",
            "-1",
            "7",
            "1.5",
            "1e999999999",
            "999999999999999999",
            "9".repeat(30),
            "٣",
            "é😀",
            "\0\n",
            "gzip",
            "deflate",
            "utf-8",
            "text/plain; charset=utf-16",
            "a/b;charset=;",
            "a/b; charset=é",
            "orders",
            "expired",
            "rejected",
            "delivery_limit",
            "2030-01-31T09:30:00Z",
            "+999999999-12-31T00:00:00Z",
            "a.*,[",
            "x".repeat(255));
    private static final List<String> DEATH_FIELDS =
            List.of("queue", "reason", "count", "time", "exchange", "routing-keys", "original-expiration");
    private static final long[] WHOLES = {
        0, 1, -1, 20, Integer.MAX_VALUE, 1L << 31, 1L << 53, Long.MAX_VALUE, Long.MIN_VALUE
    };

    record Typed(
            @Header("text") Optional<String> text,
            @Header("count") Optional<Integer> count,
            @Header("price") Optional<BigDecimal> price,
            @Header("at") Optional<Instant> at,
            @Header("id") Optional<UUID> id) {}

    private final long seed = Long.getLong("fuzz.seed", 1);
    private final Random random = new Random(seed);
    private final List<String> names = new ArrayList<>(List.of("CC", "BCC", "", "text", "count", "price", "at", "id"));

    @Test
    void nothingThatReadsADeliveryThrowsAndItsCopiesCanBeSent() throws Exception {
        for (Class<?> holder : List.of(Names.class, DelayHeaders.class, MessageVersion.class, TransitHeaders.class)) {
            addConstants(holder);
        }
        Collections.sort(names);
        long end = System.nanoTime()
                + Duration.ofSeconds(Long.getLong("fuzz.seconds", 0)).toNanos();
        long round = 0;
        for (; round < ROUNDS || System.nanoTime() - end < 0; round++) {
            AMQP.BasicProperties properties = overTheWire(properties());
            try {
                check(properties);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ", " + properties, e);
            }
        }
        System.out.println("Seed " + seed + ": " + round + " sets of properties");
    }

    private void addConstants(Class<?> holder) throws IllegalAccessException {
        for (Field field : holder.getFields()) {
            if (field.get(null) instanceof String name) {
                names.add(name);
            }
        }
    }

    private static void check(AMQP.BasicProperties properties) throws IOException {
        byte[] body = "{}".getBytes(UTF_8);
        Encoded message = MessageConversion.received("shop", "placed", properties, body);
        assertThat(message.headers().keySet()).isEqualTo(properties.getHeaders().keySet());
        assertThat(message.messageId().orElse(null)).isEqualTo(properties.getMessageId());
        assertThat(History.retries(message)).isNotNegative();

        DeadLetter letter = DeadLetter.of(message);
        assertThat(List.of(
                        message.toString(),
                        Schema.of(Typed.class).decode(message).toString(),
                        Schema.text().decode(message).toString(),
                        History.firstKey(message),
                        History.firstExchange(message),
                        DeathRecord.of(message),
                        DelayHeaders.due(message),
                        DelayHeaders.asIfUndelayed(message),
                        letter.reason(),
                        letter.attempts(),
                        letter.time(),
                        letter.frames(),
                        letter.replay(),
                        letter.masked().toString()))
                .isNotEmpty();

        var failure = new MessageCopy.Failure(1, "exhausted", "down", 1, 2);
        for (Encoded copy : List.of(
                MessageCopy.deadLetter(message, QUEUE, failure, FRAME_MAX),
                MessageCopy.retry(message, QUEUE, failure, Duration.ofSeconds(1), FRAME_MAX))) {
            Encoded arrived =
                    MessageConversion.received("", "", overTheWire(MessageConversion.properties(copy)), copy.body());
            assertThat(arrived.body()).isEqualTo(body);
            assertThat(arrived.contentType()).isEqualTo(message.contentType());
        }
    }

    /** What amqp-client makes of the frame that it writes for these. */
    private static AMQP.BasicProperties overTheWire(AMQP.BasicProperties properties) throws IOException {
        var frame = new DataInputStream(
                new ByteArrayInputStream(properties.toFrame(1, 2).getPayload()));
        frame.readShort();
        return new AMQP.BasicProperties(frame);
    }

    private AMQP.BasicProperties properties() {
        return new AMQP.BasicProperties(
                shortText(),
                shortText(),
                table(names, 0),
                octet(),
                octet(),
                shortText(),
                shortText(),
                shortText(),
                shortText(),
                random.nextBoolean() ? null : Date.from(Instant.ofEpochMilli(whole())),
                shortText(),
                shortText(),
                shortText(),
                shortText());
    }

    private Map<String, @Nullable Object> table(List<String> keys, int depth) {
        Map<String, @Nullable Object> table = new LinkedHashMap<>();
        for (int i = random.nextInt(10); i > 0; i--) {
            table.put(pick(keys), value(depth));
        }
        if (depth == 0 && random.nextBoolean()) {
            table.put("x-death", List.of(table(DEATH_FIELDS, 2), table(DEATH_FIELDS, 2)));
        }
        return table;
    }

    private @Nullable Object value(int depth) {
        return switch (random.nextInt(depth < 3 ? 17 : 15)) {
            case 0 -> null;
            case 1 -> random.nextBoolean();
            case 2 -> (byte) whole();
            case 3 -> (short) whole();
            case 4 -> (int) whole();
            case 5, 6 -> whole();
            case 7 -> pick(List.of(0.5, -0.0, 1e300, Double.NaN, Double.NEGATIVE_INFINITY, 3f, Float.NaN));
            case 8 -> BigDecimal.valueOf(whole() >> 32, random.nextInt(256));
            case 9 -> Date.from(Instant.ofEpochMilli(whole()));
            case 10 -> random.nextBoolean() ? bytes() : LongStringHelper.asLongString(bytes());
            case 11 -> random.nextInt(30) == 0 ? "y".repeat(40_000) : pick(TEXTS);
            case 15 ->
                Stream.generate(() -> value(depth + 1)).limit(random.nextInt(3)).toList();
            case 16 -> table(DEATH_FIELDS, depth + 1);
            default -> pick(TEXTS);
        };
    }

    private byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(12)];
        random.nextBytes(bytes);
        return bytes;
    }

    private @Nullable String shortText() {
        return random.nextInt(3) > 0 ? null : pick(TEXTS);
    }

    private @Nullable Integer octet() {
        return random.nextBoolean() ? null : random.nextInt(256);
    }

    private long whole() {
        return WHOLES[random.nextInt(WHOLES.length)];
    }

    private <V> V pick(List<V> values) {
        return values.get(random.nextInt(values.size()));
    }
}
