package io.github.amqpcontract.client.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CallbackExecutorTest {
    /** A thread that the test does not run is one that is blocked in a callback. */
    private final List<Runnable> threads = new ArrayList<>();

    private final Queue<Runnable> checks = new ArrayDeque<>();
    private final AtomicInteger changes = new AtomicInteger();
    private final CallbackExecutor executor = new CallbackExecutor(threads::add, checks::add, changes::incrementAndGet);

    @Test
    void aCallbackMayWaitForALaterOneOfTheSameBatch() {
        var first = new CompletableFuture<String>();
        var later = new CompletableFuture<String>();

        new CallbackExecutor(() -> {})
                .executeAll(List.of(() -> first.complete(later.join()), () -> later.complete("confirmed")));

        assertThat(first).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("confirmed");
    }

    @Test
    void neitherAnErrorNorAnInterruptReachesTheNextTask() {
        List<Boolean> interrupted = new ArrayList<>();
        executor.executeAll(List.of(
                () -> {
                    Thread.currentThread().interrupt();
                    throw new OutOfMemoryError("in a test");
                },
                () -> interrupted.add(Thread.currentThread().isInterrupted())));

        threads.get(0).run();
        executor.execute(() -> {});

        assertThat(interrupted).containsExactly(false);
        assertThat(threads).as("the first thread ended in good order").hasSize(2);
    }

    @Test
    void oneThreadIsEnoughWhileTheWorkMoves() {
        executor.executeAll(Collections.nCopies(10, () -> {}));
        executor.execute(() -> checks.remove().run());
        executor.execute(() -> {});

        threads.get(0).run();

        assertThat(threads).hasSize(1);
    }

    @Test
    void manyThreadsAreJoinedByNoMoreWhileSomeCallbacksFinish() {
        executor.executeAll(List.of(
                () -> {}, () -> checks.remove().run(), () -> checks.remove().run(), () -> {}));
        check(CallbackExecutor.THREADS_FOR_SLOW_CALLBACKS - 1);

        threads.get(0).run();

        assertThat(threads).hasSize(CallbackExecutor.THREADS_FOR_SLOW_CALLBACKS);
    }

    @Test
    void saysWhenEveryThreadThatItMayHaveIsBlocked() {
        executor.executeAll(List.of(() -> {}, () -> {}));
        check(CallbackExecutor.MAX_THREADS + 10);

        assertThat(threads).hasSize(CallbackExecutor.MAX_THREADS);
        assertThat(executor.isExhausted()).isTrue();

        threads.get(0).run();
        check(1);

        assertThat(executor.isExhausted()).isFalse();
        assertThat(changes).hasValue(2);
        assertThat(checks).isEmpty();
    }

    private void check(int times) {
        for (int i = 0; i < times; i++) {
            checks.remove().run();
        }
    }
}
