package io.github.amqpcontract.client.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class TimedInterruptTest {
    @Test
    void cancellingClearsItsOwnInterrupt() {
        TimedInterrupt interrupt = new TimedInterrupt(0);
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }

        assertThat(interrupt.cancel()).isTrue();
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void cancellingInTimeLeavesAnotherInterruptAlone() {
        TimedInterrupt interrupt = new TimedInterrupt(Long.MAX_VALUE / 4);
        Thread.currentThread().interrupt();

        assertThat(interrupt.cancel()).isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }
}
