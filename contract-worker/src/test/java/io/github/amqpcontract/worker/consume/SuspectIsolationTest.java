package io.github.amqpcontract.worker.consume;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SuspectIsolationTest {
    private final SuspectIsolation patient = new SuspectIsolation(ofHours(1), ofHours(1));

    private static Thread waiting(Runnable step) throws InterruptedException {
        Thread thread = new Thread(step);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            assertThat(thread.isAlive()).as("it waits").isTrue();
            thread.join(1);
        }
        return thread;
    }

    @Test
    void aSuspectWaitsForAnotherQueuesButOtherHandlersDoNot() throws InterruptedException {
        patient.takeTurn("first", "a queue", false);
        Thread second = waiting(() -> patient.takeTurn("second", "another queue", false));
        patient.enter();

        patient.endTurn("first");
        second.join();
    }

    @Test
    void oneThatRunsAloneWaitsForRunningHandlersAndHoldsBackNewOnes() throws InterruptedException {
        patient.enter();
        Thread suspect = waiting(() -> patient.takeTurn("suspect", "a queue", true));
        Thread later = waiting(patient::enter);

        patient.leave();
        suspect.join();
        assertThat(later.isAlive()).isTrue();
        patient.endTurn("suspect");
        later.join();
    }

    @Test
    void neitherWaitsForEver() {
        var brief = new SuspectIsolation(ofMillis(10), ofMillis(20));
        brief.enter();

        assertThat(CompletableFuture.runAsync(() -> {
                    brief.takeTurn("suspect", "a queue", true);
                    brief.enter();
                }))
                .succeedsWithin(ofSeconds(30));
    }

    @Test
    void aHandlerThatGoesOnRunningIsWaitedForOnlyOnce() {
        var brief = new SuspectIsolation(ofMillis(200), ofHours(1));
        brief.enter();

        assertThat(CompletableFuture.runAsync(() -> {
                    for (int suspects = 0; suspects < 1_000; suspects++) {
                        brief.takeTurn("suspect", "a queue", true);
                        brief.endTurn("suspect");
                    }
                }))
                .succeedsWithin(ofSeconds(30));
    }
}
