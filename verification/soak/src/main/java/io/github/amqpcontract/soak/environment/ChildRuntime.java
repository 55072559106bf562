package io.github.amqpcontract.soak.environment;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.amqpcontract.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/**
 * A {@link ChildProcess} seen from inside. It reports on standard output, and is told to stop by the end of standard input.
 * Thread-safe.
 */
public final class ChildRuntime {
    static final String URIS = "soak.uris";
    static final String JOURNAL = "soak.journal";
    static final String PULSE = "pulse";
    static final String SAMPLE = "sample";

    private final JournalWriter journal = new JournalWriter(Path.of(System.getProperty(JOURNAL)));
    private final List<ProgressMeter> lanes = new CopyOnWriteArrayList<>();
    private final CountDownLatch stop = new CountDownLatch(1);

    @SuppressWarnings("FutureReturnValueIgnored") // they run until the process ends
    public ChildRuntime() {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(70);
        });
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(2, work -> {
            var thread = new Thread(work, "soak-runtime");
            thread.setDaemon(true);
            return thread;
        });
        timer.execute(this::readUntilTheEnd);
        timer.scheduleWithFixedDelay(this::pulse, 25, 25, MILLISECONDS);
        timer.scheduleWithFixedDelay(ChildRuntime::sample, 4, 4, SECONDS);
    }

    /** One for each node, through this process's proxies. */
    public List<String> uris() {
        return List.of(System.getProperty(URIS).split(",", -1));
    }

    public JournalWriter journal() {
        return journal;
    }

    /** Adds a stream of work that must flow for this process to count as recovered. Add all before work begins. */
    public ProgressMeter lane(int underWay) {
        var lane = new ProgressMeter(underWay);
        lanes.add(lane);
        return lane;
    }

    /** Tries until a client or worker has started: a process may be born into an outage. */
    public <T> T persistently(Supplier<Result<T, ?>> start) throws InterruptedException {
        Result<T, ?> result = start.get();
        while (result.isDefect()) {
            System.err.println("Could not start: " + result);
            Thread.sleep(200);
            result = start.get();
        }
        return result.getOrThrow();
    }

    public boolean isStopping() {
        return stop.getCount() == 0;
    }

    public void awaitStop() throws InterruptedException {
        stop.await();
    }

    private void readUntilTheEnd() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("Stopping: " + e);
        }
        stop.countDown();
    }

    private void pulse() {
        long since = lanes.stream().mapToLong(ProgressMeter::flowingSince).min().orElse(0);
        System.out.println(PULSE + " " + since + " "
                + lanes.stream().mapToLong(ProgressMeter::done).sum());
    }

    private static void sample() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        System.out.println(SAMPLE + " " + memory.getHeapMemoryUsage().getUsed() + " "
                + ManagementFactory.getThreadMXBean().getThreadCount());
    }
}
