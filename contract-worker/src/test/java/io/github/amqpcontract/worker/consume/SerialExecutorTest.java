package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SerialExecutorTest {
    private final List<Runnable> borrowed = new ArrayList<>();
    private final List<String> happened = new ArrayList<>();
    private final SerialExecutor executor =
            new SerialExecutor(borrowed::add, thrown -> happened.add(thrown.getMessage()));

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
}
