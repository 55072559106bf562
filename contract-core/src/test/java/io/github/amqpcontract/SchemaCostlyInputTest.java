package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.issue;
import static io.github.amqpcontract.SchemaCalls.read;
import static io.github.amqpcontract.SchemaCalls.roundTrip;
import static io.github.amqpcontract.SchemaCalls.write;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Input that would take a pattern or a set far more than linear time, or more stack than a thread has. */
class SchemaCostlyInputTest {
    record Coded(
            @Pattern(regexp = ".*a.*a.*b") @Size(max = 50) String code) {}

    record Repeated(@Pattern(regexp = "(a|b)*") String text) {}

    record Point(int x, int y) {}

    record Points(Set<Point> points) {}

    @Test
    void textThatIsTooLongIsNotMatchedAtAll() {
        assertThat(issue(read(Coded.class, "{'code':'" + "a".repeat(1_000_000) + "'}")))
                .isEqualTo("code: size must be between 0 and 50");
    }

    @Test
    void aPatternThatNeedsADeepStackGetsOne() {
        String text = "ab".repeat(10_000);
        assertThat(roundTrip(Repeated.class, new Repeated(text))).contains(text);
        assertThat(issue(write(Repeated.class, new Repeated(text + "c")))).isEqualTo("text: must match \"(a|b)*\"");
    }

    @Test
    void aSetOfEqualHashCodesIsRefusedAtItsLimitBothWays() {
        assertThat(issue(read(Points.class, colliding(40_000))))
                .isEqualTo("points: must have at most 200 elements with one hash code");
        Set<Point> most = read(Points.class, colliding(200)).getOrThrow().points();
        assertThat(write(Points.class, new Points(most)).isOk()).isTrue();
        most.add(new Point(200, -6200));
        assertThat(issue(write(Points.class, new Points(most)))).contains("one hash code");
        assertThat(read(Points.class, "{'points':[" + "{'x':1,'y':1},".repeat(1000) + "{'x':1,'y':1}]}")
                        .getOrThrow()
                        .points())
                .hasSize(1);
    }

    private static String colliding(int count) {
        return IntStream.range(0, count)
                .mapToObj(x -> "{'x':" + x + ",'y':" + -31 * x + "}")
                .collect(Collectors.joining(",", "{'points':[", "]}"));
    }
}
