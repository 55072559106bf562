package io.github.amqpcontract.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.PlainPayloads.Notice;
import io.github.amqpcontract.codec.PlainPayloads.Parcel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Decodes changed and broken messages. For a long run, set {@code fuzz.seconds} and {@code fuzz.seed}. */
class DecoderFuzzTest {
    private static final int ROUNDS = 150;
    private static final int BODIES_PER_PAYLOAD = 6;
    private static final Limits LIMITS = Limits.defaults();

    private final long seed = Long.getLong("fuzz.seed", 1);
    private final Random random = new Random(seed);
    private final BodyMutations mutations = new BodyMutations(random);
    private final Map<Schema<?>, ObjectMapper> mappers = new HashMap<>();
    private long accepted;
    private long refused;

    @Test
    void everyMessageIsRefusedWithAReasonOrReadAsAValueThatSurvives() {
        long end = System.nanoTime()
                + Duration.ofSeconds(Long.getLong("fuzz.seconds", 0)).toNanos();
        PlainPayloads payloads = new PlainPayloads(random);
        Encoded bean =
                Encoded.builder("", "").body(ClassPayloads.BODY.getBytes(UTF_8)).build();
        for (int round = 0; round < ROUNDS || System.nanoTime() - end < 0; round++) {
            fuzz(Schema.of(Notice.class), payloads.notice());
            fuzz(Schema.of(Parcel.class), payloads.parcel());
            Schema<ClassPayloads.Bean> beans = Schema.of(ClassPayloads.Bean.class);
            fuzz(beans, beans.decode(bean).getOrThrow());
        }
        System.out.println("Seed " + seed + ": " + accepted + " messages read, and " + refused + " refused");
        assertThat(accepted).isGreaterThan(ROUNDS * 3);
        assertThat(refused).isGreaterThan(ROUNDS * 3);
    }

    private <T> void fuzz(Schema<T> strict, T payload) {
        Schema<T> schema = random.nextInt(4) == 0 ? strict.lenient() : strict;
        if (schema.encode(payload, LIMITS) instanceof Result.Ok<Encoded, ValidationError> valid) {
            assertThat(rewritten(schema, schema.decode(valid.value()))).startsWith("Ok");
            for (int i = 0; i < BODIES_PER_PAYLOAD; i++) {
                byte[] once = mutations.mutate(valid.value().body());
                byte[] body = random.nextInt(4) == 0 ? mutations.mutate(once) : once;
                Encoded message = valid.value().toBuilder().body(body).build();
                try {
                    check(schema, schema.headerNames().isEmpty() ? message : relabelled(message));
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError("Seed " + seed + ", body " + new String(body, UTF_8), e);
                }
            }
        }
    }

    private Encoded relabelled(Encoded message) {
        String header = List.of("x-tenant", "x-try", "x-id", "x-state").get(random.nextInt(4));
        Encoded.Builder changed = message.toBuilder();
        return switch (random.nextInt(12)) {
            case 0 -> changed.removeHeader(header).build();
            case 1 ->
                changed.header(header, List.of("5", 5L, 1.5, "open").get(random.nextInt(4)))
                        .build();
            case 2 ->
                changed.contentType("application/json; charset=ISO-8859-1").build();
            case 3 -> changed.contentEncoding("gzip").build();
            case 4 -> Compression.GZIP.apply(message);
            default -> message;
        };
    }

    private <T> void check(Schema<T> schema, Encoded message) {
        Result<T, ValidationError> read = schema.decode(message);
        String rewritten = rewritten(schema, read);
        if (read instanceof Result.Err<T, ValidationError> err) {
            refused++;
            for (Issue issue : err.error().issues()) {
                assertThat(issue.message())
                        .hasSizeBetween(1, 500)
                        .doesNotContainPattern("\\p{Cntrl}|Cannot invoke|cannot be cast|out of bounds");
            }
        } else {
            accepted++;
            Encoded again = schema.encode(read.getOrThrow(), LIMITS).getOrThrow();
            assertThat(rewritten(schema, schema.decode(again))).isEqualTo(rewritten);
        }
        if (schema.headerNames().isEmpty()) {
            assertThat(rewritten).isEqualTo(rewritten(schema, readByItsMapper(schema, message.body())));
        }
    }

    /** The mapper has Jackson's check for duplicates, and never takes the compiled way, so it is a second opinion. */
    private <T> Result<T, ValidationError> readByItsMapper(Schema<T> schema, byte[] body) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
            return schema.validate(mappers.computeIfAbsent(schema, Schema::mapper)
                    .readValue(text.replaceFirst("^\uFEFF", ""), schema.type()));
        } catch (IOException e) {
            return Result.err(ValidationError.of("", "is refused"));
        }
    }

    private static <T> String rewritten(Schema<T> schema, Result<T, ValidationError> read) {
        if (read.isErr()) {
            return "Err";
        }
        Encoded message = schema.encode(read.getOrThrow(), LIMITS).getOrThrow();
        return "Ok " + message.headers() + new String(message.body(), ISO_8859_1);
    }
}
