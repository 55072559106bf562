package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.POSTPONE;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.RETRY;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.flow;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeliverySettlerTest {
    @Test
    void aBatchThatWouldBeDeadLetteredIsHalvedUntilOneFailsAlone() {
        var worker = ScriptedEngine.of(quorum(), false, 10, 1, flow(new FlowPolicy.Batch(4, ofSeconds(1)), null, null));
        worker.deliver("a", "b", "c", "d");

        assertThat(worker.run(RETRY)).containsExactly("a", "b", "c", "d");
        assertThat(worker.run(RETRY)).containsExactly("a", "b");
        assertThat(worker.run(HANDLED)).containsExactly("a");
        assertThat(worker.run(RETRY)).containsExactly("b");
        assertThat(worker.run(HANDLED)).containsExactly("c", "d");
        assertThat(worker.copies).containsExactly("DEAD_LETTER b");
    }

    @ParameterizedTest
    @CsvSource({"false, 1, true", "false, 2, false", "true, 1, false"})
    void aMessageThatIsPostponedForLongMakesWayIfItHasNoKeyAndItsPlaceIsNeeded(
            boolean keyed, int prefetch, boolean makesWay) {
        var worker = ScriptedEngine.of(quorum(), keyed, prefetch, 1, FlowPolicy.NONE);
        worker.deliver("a");
        worker.run(POSTPONE);
        worker.pass(ofSeconds(9));
        worker.run(POSTPONE);
        assertThat(worker.copies).isEmpty();

        worker.pass(ofSeconds(1));
        worker.run(POSTPONE);
        assertThat(worker.copies).isEqualTo(makesWay ? List.of("RENEW a") : List.of());
    }

    @Test
    void underALowLimitAMessageWithNoOrderIsRenewedAsItArrivesOrBeforeItGoesBack() {
        var worker = ScriptedEngine.unordered(quorum().deliveryLimit(20), 10);
        worker.deliverTo(0, 10, "near");
        worker.deliverTo(0, 5, "rising");
        worker.deliverTo(0, 4, "low");
        assertThat(worker.copies).containsExactly("RENEW near");

        worker.event(() -> worker.engine.cutOff(worker.now));
        assertThat(worker.copies).containsExactly("RENEW near", "RENEW rising");
        assertThat(worker.calls).endsWith("hand back 0");
    }

    @Test
    void aBatchThatKeepsBeingPostponedIsHalved() {
        var worker = ScriptedEngine.of(quorum(), false, 10, 1, flow(new FlowPolicy.Batch(4, ofSeconds(1)), null, null));
        worker.deliver("a", "b", "c", "d");
        for (int i = 0; i < 4; i++) {
            assertThat(worker.run(POSTPONE)).hasSize(4);
            worker.pass(ofSeconds(2));
        }

        assertThat(List.of(worker.run(HANDLED), worker.run(HANDLED)))
                .containsExactlyInAnyOrder(List.of("a", "b"), List.of("c", "d"));
    }
}
