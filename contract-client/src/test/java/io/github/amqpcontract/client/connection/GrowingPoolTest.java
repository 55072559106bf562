package io.github.amqpcontract.client.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class GrowingPoolTest {
    private final LimitedThreads threads = new LimitedThreads();
    private final GrowingPool pool = new GrowingPool(threads, new TaskTimer(Threads.named("test")));

    @Test
    void tasksWaitOutAThreadLimitAndThenEachGetsAThread() throws InterruptedException {
        Phaser allRunning = new Phaser(20);
        CountDownLatch done = new CountDownLatch(20);
        threads.atLimit = true;

        for (int i = 0; i < 20; i++) {
            pool.execute(() -> {
                allRunning.arriveAndAwaitAdvance();
                done.countDown();
            });
        }
        threads.awaitRefusals(3);
        assertThat(allRunning.getArrivedParties()).isZero();
        threads.atLimit = false;

        done.await();
    }

    @Test
    void aRunningThreadServesThoseWaitingEvenAfterAnErrorOrAnInterrupt() throws InterruptedException {
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        BlockingQueue<Boolean> interrupted = new LinkedBlockingQueue<>();
        pool.execute(() -> {
            release.join();
            Thread.currentThread().interrupt();
            throw new StackOverflowError();
        });
        threads.atLimit = true;
        pool.execute(() -> interrupted.add(Thread.currentThread().isInterrupted()));
        pool.execute(() -> interrupted.add(Thread.currentThread().isInterrupted()));

        release.complete(true);

        assertThat(List.of(interrupted.take(), interrupted.take())).containsOnly(false);
    }

    @Test
    void shuttingDownLosesNoTask() throws Exception {
        CompletableFuture<String> before = new CompletableFuture<>();
        CompletableFuture<String> after = new CompletableFuture<>();
        threads.atLimit = true;

        pool.execute(() -> before.complete("ran"));
        pool.shutdown();
        pool.execute(() -> after.complete("ran"));
        threads.atLimit = false;

        assertThat(List.of(before.get(), after.get())).containsOnly("ran");
    }
}
