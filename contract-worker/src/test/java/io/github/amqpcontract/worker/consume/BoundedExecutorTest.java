package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BoundedExecutorTest {
    private final List<Runnable> borrowed = new ArrayList<>();
    private final List<String> happened = new ArrayList<>();
    private final BoundedExecutor executor =
            BoundedExecutor.serial(borrowed::add, thrown -> happened.add(thrown.getMessage()));

    @Test
    void runsTasksInOrderOnOneThreadAndGoesOnAfterAnError() {
        executor.execute(() -> {
            executor.execute(() -> happened.add("added meanwhile"));
            throw new OutOfMemoryError("planted");
        });
        executor.execute(() -> happened.add("second"));
        borrowed.remove(0).run();

        assertThat(happened).containsExactly("planted", "second", "added meanwhile");
        assertThat(borrowed).isEmpty();

        executor.execute(() -> {});
        assertThat(borrowed).hasSize(1);
    }

    @Test
    void borrowsNoMoreThreadsThanItsBound() {
        var two = new BoundedExecutor(borrowed::add, 2, thrown -> {});
        for (int i = 0; i < 1_000; i++) {
            two.execute(() -> happened.add("ran"));
        }
        assertThat(borrowed).hasSize(2);

        borrowed.forEach(Runnable::run);
        assertThat(happened).hasSize(1_000);
    }
}
