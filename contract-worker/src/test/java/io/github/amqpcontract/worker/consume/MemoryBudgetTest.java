package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.client.connection.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final MemoryBudget budget = new MemoryBudget(100);
    private final List<String> served = new ArrayList<>();

    @Test
    void aSmallRequestDoesNotPassALargeOneThatIsWaiting() {
        assertThat(budget.reserve(60, () -> served.add("first"))).isTrue();
        assertThat(budget.reserve(90, () -> served.add("large"))).isFalse();
        assertThat(budget.reserve(20, () -> served.add("small"))).isFalse();

        budget.release(60);
        assertThat(served).containsExactly("large");

        budget.release(90);
        assertThat(served).containsExactly("large", "small");
        assertThat(budget.used()).isEqualTo(20);
    }

    @Test
    void aRequestBeyondTheWholeBudgetIsServedAlone() {
        assertThat(budget.tryReserve(500, false)).isFalse();
        assertThat(budget.reserve(500, () -> {})).isTrue();
        assertThat(budget.tryReserve(1, true)).isFalse();
    }

    @Test
    void manyThreadsNeverExceedIt() {
        AtomicLong most = new AtomicLong();
        List<CompletableFuture<Void>> threads = IntStream.range(0, 4)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 500; i++) {
                                Semaphore granted = new Semaphore(0);
                                if (!budget.reserve(40, granted::release)) {
                                    granted.acquireUninterruptibly();
                                }
                                most.accumulateAndGet(budget.used(), Math::max);
                                budget.release(40);
                            }
                        },
                        Threads.BACKGROUND))
                .toList();
        threads.forEach(CompletableFuture::join);

        assertThat(most.get()).isBetween(40L, 80L);
        assertThat(budget.used()).isZero();
    }
}
