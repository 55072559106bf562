package io.github.amqpcontract.soak.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.amqpcontract.Result;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/**
 * A process's connection to the soak that started it. It reports on standard output and takes commands from standard
 * input, whose end tells it to stop. Thread-safe.
 */
public final class ChildRuntime {
    /** The exit status of a process that a message has halted. */
    public static final int HALTED = 86;

    // System properties.
    public static final String NAME = "soak.name";
    public static final String URIS = "soak.uris";
    public static final String JOURNAL = "soak.journal";
    public static final String BUGS = "soak.bugs";

    // The first words of reports. SAMPLE is also the line that asks for one.
    public static final String PROGRESS = "progress";
    public static final String SAMPLE = "sample";
    public static final String OBEYED = "obeyed";

    /** Carries out a command, and returns when it has taken effect. */
    @FunctionalInterface
    public interface CommandHandler {
        void obey(ChildCommand command) throws InterruptedException;
    }

    private final Path journalFile = Path.of(System.getProperty(JOURNAL));
    private final JournalWriter journal = new JournalWriter(journalFile);
    private final List<String> bugs = List.of(System.getProperty(BUGS).split(",", -1));
    private final Map<String, ProgressMeter> meters = new ConcurrentHashMap<>();
    private final ProgressMeter counter = new ProgressMeter(0);

    /** An empty element is the last. */
    private final BlockingQueue<Optional<ChildCommand>> commands = new LinkedBlockingQueue<>();

    private volatile boolean stopping;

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
        timer.execute(this::readCommands);
        timer.scheduleWithFixedDelay(this::reportProgress, 50, 50, MILLISECONDS);
    }

    /** The same after a restart. */
    public String name() {
        return System.getProperty(NAME);
    }

    /** One for each node, through this process's proxies. */
    public List<String> uris() {
        return List.of(System.getProperty(URIS).split(",", -1));
    }

    public JournalWriter journal() {
        return journal;
    }

    /** The folder that all of the run's processes share. */
    public Path folder() {
        return journalFile.resolveSibling(".");
    }

    public boolean has(PlantedBug bug) {
        return bugs.contains(bug.name());
    }

    /** Adds a kind of work that must flow for this process to count as recovered. Add all before work begins. */
    public ProgressMeter meter() {
        return sharedMeter(name() + "." + meters.size(), 0);
    }

    /**
     * As {@link #meter}, for work that may all go to one of the processes that use this name. So much
     * work as may be {@code underWay} at a fault does not count.
     */
    public ProgressMeter sharedMeter(String name, int underWay) {
        return meters.computeIfAbsent(name, absent -> new ProgressMeter(underWay));
    }

    /** A meter that only counts, for work that is too rare to show whether the process has recovered. */
    public ProgressMeter counter() {
        return counter;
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
        return stopping;
    }

    /** Hands each command to the handler, on this thread. */
    public void obeyUntilStopped(CommandHandler handler) throws InterruptedException {
        for (var command = commands.take(); command.isPresent(); command = commands.take()) {
            handler.obey(command.get());
            System.out.println(OBEYED);
        }
    }

    private void readCommands() {
        try {
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
                if (line.equals(SAMPLE)) {
                    reportResources();
                } else {
                    commands.add(Optional.of(ChildCommand.valueOf(line)));
                }
            });
        } finally {
            stopping = true;
            commands.add(Optional.empty());
        }
    }

    private void reportProgress() {
        var report = new StringBuilder(PROGRESS + " ")
                .append(counter.done()
                        + meters.values().stream()
                                .mapToLong(ProgressMeter::done)
                                .sum());
        meters.forEach((name, meter) -> report.append(" " + name + " " + meter.flowingSince()));
        System.out.println(report);
    }

    private static void reportResources() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        System.out.println(SAMPLE + " " + memory.getHeapMemoryUsage().getUsed() + " "
                + ManagementFactory.getThreadMXBean().getThreadCount());
    }
}
