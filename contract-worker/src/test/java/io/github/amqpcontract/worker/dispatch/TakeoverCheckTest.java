package io.github.amqpcontract.worker.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a wait shows in the worker's health. The simulation covers the order that the wait keeps. */
class TakeoverCheckTest {
    private static final long SECOND = 1_000_000_000;

    private final TakeoverCheck check = new TakeoverCheck(new EngineTimer((EngineEffects<?>) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {EngineEffects.class}, (self, method, arguments) -> null)));

    @BeforeEach
    void takeOver() {
        check.consumerBegins();
        check.delivered();
    }

    @Test
    void oneCountThatMayHoldOurOwnLastConsumerIsNotReported() {
        check.counted(2, 1, 0);

        assertThat(check.holdsBack()).isTrue();
        assertThat(check.isWaiting()).isFalse();
        assertThat(check.isTimeToCount(1)).isFalse();
        assertThat(check.isTimeToCount(SECOND)).isTrue();

        check.counted(1, 1, SECOND);

        assertThat(check.holdsBack()).isFalse();
    }

    @Test
    void aWaitIsReportedFromTheSecondCountUntilItEnds() {
        check.counted(2, 1, 0);
        check.counted(2, 1, SECOND);
        assertThat(check.isWaiting()).isTrue();

        check.counted(0, 1, 2 * SECOND);
        assertThat(check.isWaiting()).isTrue();

        check.counted(1, 1, 3 * SECOND);
        assertThat(check.isWaiting()).isFalse();
    }
}
