package io.github.amqpcontract.bench.measure;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Shares numbered work among threads. */
public final class ParallelWork {
    @FunctionalInterface
    public interface Share {
        void run(IntStream numbers) throws Exception;
    }

    private ParallelWork() {}

    /** Gives each thread a range of the numbers below {@code count}, and waits for all. */
    public static void run(int threads, int count, Share share) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<Callable<Boolean>> tasks = IntStream.range(0, threads)
                    .<Callable<Boolean>>mapToObj(thread -> () -> {
                        share.run(IntStream.range(count * thread / threads, count * (thread + 1) / threads));
                        return true;
                    })
                    .toList();
            for (Future<Boolean> task : pool.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }
}
