package io.github.amqpcontract.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.ValidationError.Issue;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SendableTest {
    @Test
    void acceptsEverythingAtItsLimit() {
        assertThat(paths(Encoded.builder("e".repeat(255), "é".repeat(127) + "a")
                        .priority(255)
                        .expiration(Duration.ofDays(3650))
                        .header("cc", Arrays.asList(null, 1, 2L, 1.5, true, new byte[1], new Object[] {"😀"}))
                        .header("table", Map.of("price", new BigDecimal("21474836.47")))))
                .isEmpty();
    }

    @Test
    void namesEveryFieldThatCannotBeSent() {
        assertThat(paths(Encoded.builder("e".repeat(256), "é".repeat(128))
                        .messageId("\ud800")
                        .correlationId("c".repeat(256))
                        .priority(256)
                        .expiration(Duration.ofMillis(-1))
                        .timestamp(Instant.MAX)))
                .containsExactly(
                        "exchange", "routingKey", "messageId", "correlationId", "priority", "expiration", "timestamp");
        assertThat(paths(
                        Encoded.builder("", "").expiration(Duration.ofDays(3650).plusMillis(1))))
                .containsExactly("expiration");
    }

    @Test
    void namesAHeaderThatAmqpCannotCarry() {
        List<Object> cycle = new ArrayList<>();
        cycle.addAll(List.of(cycle, cycle));
        for (Object value : List.of(
                new UUID(1, 2),
                List.of(Map.of("deep", 'c')),
                Map.of(1, "a"),
                Map.of("k".repeat(256), "a"),
                new int[1],
                new BigDecimal("21474836.48"),
                new BigDecimal("1e3"),
                Double.NaN,
                cycle)) {
            assertThat(paths(Encoded.builder("", "").header("h", value))).containsExactly("headers.h");
        }
        assertThat(paths(Encoded.builder("", "")
                        .header("CC", "a")
                        .header("BCC", List.of())
                        .header(null, 1)))
                .containsExactly("headers.CC", "headers.BCC", "headers.null");
    }

    @Test
    void measuresHeadersAsTheyAreEncoded() {
        assertThat(Sendable.headerBytes(Map.of("a", "é"))).isEqualTo(2 + 5 + 2);
        assertThat(Sendable.headerBytes(Map.of("a", List.of(1, Map.of("b", 2L)))))
                .isEqualTo(2 + 5 + 5 + 5 + 2 + 9);
        Encoded message =
                Encoded.builder("", "").header("a", "é").body(new byte[3]).build();
        assertThat(Sendable.issues(message, Limits.defaults().maxHeaderBytes(9).maxBodyBytes(3)))
                .isEmpty();
        assertThat(Sendable.issues(message, Limits.defaults().maxHeaderBytes(8).maxBodyBytes(2)))
                .extracting(Issue::path)
                .containsExactly("body", "headers");
    }

    @Test
    void refusesLimitsOutOfRange() {
        Limits limits = Limits.defaults();
        assertThat(Sendable.limitsProblem(limits)).isEmpty();
        assertThat(Sendable.limitsProblem(limits.maxBodyBytes(0)).orElseThrow()).contains("maxBodyBytes");
        assertThat(Sendable.limitsProblem(limits.maxNesting(1001)).orElseThrow())
                .contains("maxNesting");
        assertThat(Sendable.limitsProblem(limits.maxHeaderBytes(113 << 10)).orElseThrow())
                .contains("maxHeaderBytes");
    }

    private static List<String> paths(Encoded.Builder message) {
        return Sendable.issues(message.build(), Limits.defaults()).stream()
                .map(Issue::path)
                .toList();
    }
}
