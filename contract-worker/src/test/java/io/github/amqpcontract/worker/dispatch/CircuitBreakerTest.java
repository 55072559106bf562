package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.RETRY;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.THROWN;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.flow;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CircuitBreakerTest {
    private static final FlowPolicy AFTER_THREE = flow(null, null, new FlowPolicy.Breaker(3, ofSeconds(10)));

    private final ScriptedEngine worker = ScriptedEngine.of(quorum(), false, 10, 1, AFTER_THREE);

    @Test
    void anOutageCostsNoMessageEvenWithNoRetriesAndAHandlerThatThrows() {
        worker.deliver("a", "b", "c");
        IntStream.range(0, 3).forEach(each -> worker.run(THROWN));
        List<String> tried = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            assertThat(worker.run(THROWN)).isEmpty();
            worker.pass(ofSeconds(10));
            tried.addAll(worker.run(THROWN));
        }
        assertThat(tried).containsExactly("c", "a", "b", "c", "a", "b");

        worker.pass(ofSeconds(10));
        assertThat(worker.begin().attempt(0)).isEqualTo(1);
        assertThat(worker.copies).isEmpty();
    }

    @Test
    void aFailureThatOpensNothingIsDeadLetteredAMomentLater() {
        worker.deliver("a");
        worker.run(THROWN);
        worker.pass(ofMillis(500));

        assertThat(worker.copies).containsExactly("DEAD_LETTER a");
    }

    @Test
    void aMessageThatStillFailsAfterOthersHaveSucceededIsToBlame() {
        var touchy =
                ScriptedEngine.of(quorum(), false, 10, 1, flow(null, null, new FlowPolicy.Breaker(1, ofSeconds(1))));
        touchy.deliver("bad");
        for (int outages = 0; outages < 3; outages++) {
            touchy.deliver("good");
            assertThat(touchy.run(RETRY)).containsExactly("bad");
            touchy.pass(ofSeconds(1));
            assertThat(touchy.run(HANDLED)).containsExactly("good");
        }
        assertThat(touchy.copies).isEmpty();

        assertThat(touchy.run(RETRY)).containsExactly("bad");
        assertThat(touchy.copies).containsExactly("DEAD_LETTER bad");
    }

    @ParameterizedTest
    @CsvSource({"a2, true", "b1, false"})
    void triesCountAgainOnlyWhenOrderHasKeptItToOneMessageForAnHour(String second, boolean counts) {
        var flow = new FlowPolicy(null, null, new FlowPolicy.Breaker(1, ofMinutes(10)), ofHours(10));
        var ordered = ScriptedEngine.of(quorum(), true, 10, 1, flow);
        ordered.deliver("a1", second);
        for (int i = 0; i < 7; i++) {
            ordered.run(RETRY);
            ordered.pass(ofMinutes(10));
        }
        assertThat(ordered.copies).isEmpty();

        ordered.run(RETRY);
        assertThat(ordered.copies).isEqualTo(counts ? List.of("DEAD_LETTER a1") : List.of());
    }
}
