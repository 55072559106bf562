package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.RETRY;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.flow;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class StartGateTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void theRatesPeriodRunsFromWhenTheHandlerBegins() {
        var gate = new StartGate(flow(null, new FlowPolicy.Rate(1, ofSeconds(1)), null));
        HandlerTask<String> slowToDecode = start(gate, 0, 1);
        assertThat(gate.opensAt()).isEqualTo(Times.NEVER);

        gate.handlerBegins(slowToDecode, 3 * SECOND);
        assertThat(gate.opensAt()).isEqualTo(4 * SECOND);
    }

    @Test
    void theRateAllowsItsStartsInAnyPeriodAndNoMore() {
        var gate = new StartGate(flow(null, new FlowPolicy.Rate(2, ofSeconds(10)), null));
        gate.handlerBegins(start(gate, 0, 1), 0);
        gate.handlerBegins(start(gate, 4 * SECOND, 1), 4 * SECOND);
        assertThat(gate.opensAt()).isEqualTo(10 * SECOND);

        gate.handlerBegins(start(gate, 10 * SECOND, 1), 10 * SECOND);
        assertThat(gate.opensAt()).isEqualTo(14 * SECOND);
    }

    @Test
    void aMessageThatNeverReachesItsHandlerUsesNeitherTheRateNorATry() {
        var gate = new StartGate(
                flow(null, new FlowPolicy.Rate(1, ofSeconds(1)), new FlowPolicy.Breaker(1, ofSeconds(10))));
        fail(gate, start(gate, 0, 1));
        assertThat(gate.opensAt()).isEqualTo(10 * SECOND);

        gate.taskEnded(start(gate, 10 * SECOND, 1));
        assertThat(gate.opensAt()).isLessThanOrEqualTo(10 * SECOND);
        assertThat(gate.breaker.outage()).contains("down");
    }

    @Test
    void theHalvesOfOneFailedBatchDoNotOpenTheBreaker() {
        var gate = new StartGate(flow(null, null, new FlowPolicy.Breaker(2, ofSeconds(10))));
        fail(gate, start(gate, 0, 8));
        HandlerTask<String> half = start(gate, 0, 4);
        half.deliveries.get(0).half = new Object();
        fail(gate, half);

        assertThat(gate.breaker.outage()).isNull();
    }

    private static void fail(StartGate gate, HandlerTask<String> task) {
        gate.handlerBegins(task, 0);
        gate.breaker.attemptEnded(task, Collections.nCopies(task.size(), RETRY), 0);
    }

    private static HandlerTask<String> start(StartGate gate, long now, int messages) {
        assertThat(gate.opensAt()).isLessThanOrEqualTo(now);
        var task = new HandlerTask<>(
                Collections.nCopies(messages, new InFlightDelivery<>("m", 1, 1, 0, false)), false, () -> {});
        gate.started(task, now);
        return task;
    }

    @Test
    void aHandlerThatBeganBeforeTheOutageDoesNotEndIt() {
        var gate = new StartGate(flow(null, null, new FlowPolicy.Breaker(1, ofSeconds(10))));
        HandlerTask<String> slow = start(gate, 0, 1);
        gate.handlerBegins(slow, 0);
        fail(gate, start(gate, 0, 1));
        gate.breaker.attemptEnded(slow, List.of(AttemptOutcome.HANDLED), SECOND);

        assertThat(gate.breaker.outage()).contains("down");
    }
}
