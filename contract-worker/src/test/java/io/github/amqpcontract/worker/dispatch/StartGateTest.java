package io.github.amqpcontract.worker.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A gate that the engines of several partitions share. The simulation covers one engine at its gate. */
class StartGateTest {
    private static final long SECOND = 1_000_000_000;

    private final List<String> woken = new ArrayList<>();
    private final EngineTimer first = timer("first");
    private final EngineTimer second = timer("second");

    @Test
    void enginesTakeTurnsAtTheConcurrency() {
        StartGate gate = gate(1, FlowPolicy.NONE);
        HandlerTask<String> running = start(gate, first, 0);
        assertThat(gate.admits(second, 1)).isFalse();

        gate.release(running, first, 2);

        assertThat(woken).containsExactly("second at 2");
        assertThat(gate.admits(first, 2)).isFalse();
        assertThat(gate.admits(second, 3)).isTrue();
    }

    @Test
    void anEngineThatLeavesTheLineWakesTheNext() {
        StartGate gate = gate(5, FlowPolicy.NONE);
        assertThat(gate.admits(first, 0)).isTrue();
        assertThat(gate.admits(second, 0)).isFalse();

        gate.leave(first, 1);

        assertThat(woken).containsExactly("second at 1");
    }

    @Test
    void theRatesPeriodRunsFromWhenTheHandlerBegins() {
        StartGate gate =
                gate(5, new FlowPolicy(null, new FlowPolicy.Rate(1, Duration.ofSeconds(1)), null, Duration.ofHours(1)));
        HandlerTask<String> slowToDecode = start(gate, first, 0);
        assertThat(gate.admits(second, 2 * SECOND)).isFalse();

        gate.handlerBegins(slowToDecode, first, 3 * SECOND);

        assertThat(gate.admits(second, 4 * SECOND - 1)).isFalse();
        assertThat(gate.admits(second, 4 * SECOND)).isTrue();
    }

    @Test
    void aMessageThatNeverReachesItsHandlerUsesNeitherTheRateNorAProbe() {
        StartGate gate = gate(
                5,
                new FlowPolicy(
                        null,
                        new FlowPolicy.Rate(1, Duration.ofSeconds(1)),
                        new FlowPolicy.Breaker(1, Duration.ofSeconds(10)),
                        Duration.ofHours(1)));
        HandlerTask<String> failing = start(gate, first, 0);
        gate.handlerBegins(failing, first, 0);
        HandlerError error = ((Result.Err<Void, HandlerError>) Handler.retry("down")).error();
        gate.attemptEnded(failing, new AttemptOutcome.Failure(FailureKind.RETRYABLE, error, false), 0);
        gate.release(failing, first, 0);
        assertThat(gate.opensAt(SECOND)).isEqualTo(10 * SECOND);

        gate.release(start(gate, second, 10 * SECOND), second, 10 * SECOND);

        assertThat(gate.admits(second, 10 * SECOND)).isTrue();
        assertThat(gate.outage()).contains("down");
    }

    @Test
    void anEngineDoesNotRestForEverWhileAnothersStartHasNotBegun() {
        StartGate gate =
                gate(5, new FlowPolicy(null, new FlowPolicy.Rate(1, Duration.ofSeconds(1)), null, Duration.ofHours(1)));
        HandlerTask<String> slowToDecode = start(gate, first, 0);

        assertThat(gate.restsUntil(5)).isEqualTo(5);
        gate.handlerBegins(slowToDecode, first, 10);
        assertThat(gate.restsUntil(11)).isEqualTo(10 + SECOND);
    }

    private static StartGate gate(int concurrency, FlowPolicy flow) {
        var settle = new SettlePolicy(Queue.quorum("q").dropPoison(), DeliveryLimit.NONE, false);
        return new StartGate(new ConsumePolicy(settle, true, 10, concurrency, 1, flow, true), true);
    }

    private static HandlerTask<String> start(StartGate gate, EngineTimer engine, long now) {
        assertThat(gate.admits(engine, now)).isTrue();
        var task = new HandlerTask<>(List.of(new InFlightDelivery<>("m", 1, 1, 0, false, 0)), false, () -> {});
        gate.started(task, engine, now);
        return task;
    }

    private EngineTimer timer(String name) {
        return new EngineTimer((EngineEffects<?>) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {EngineEffects.class}, (self, method, arguments) -> {
                    woken.add(name + " at " + arguments[0]);
                    return null;
                }));
    }
}
