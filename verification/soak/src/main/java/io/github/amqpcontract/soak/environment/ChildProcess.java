package io.github.amqpcontract.soak.environment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.testkit.node.ProcessSandbox;
import io.github.amqpcontract.testkit.proxy.FaultProxy;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A JVM with a 128 MiB heap and a fault proxy of its own to each node, seen from outside; {@link ChildRuntime} is the
 * inside. The main thread owns it, and a reader thread takes its reports.
 */
public final class ChildProcess {
    private static final int STOP_PATIENCE_SECONDS = 60;
    private static final int COMMAND_PATIENCE_SECONDS = 180;

    private final ProcessSandbox sandbox;
    private final String name;
    private final List<FaultProxy> links;
    private final Class<?> main;
    private final List<String> arguments;
    private final Set<PlantedBug> bugs;
    private final ResourceTrend resources = new ResourceTrend();
    private final Map<String, Long> flowingSince = new ConcurrentHashMap<>();
    private final Semaphore obeyed = new Semaphore(0);
    private int starts;
    private @Nullable Process process;
    private volatile long done;

    ChildProcess(
            ProcessSandbox sandbox,
            String name,
            List<Node> nodes,
            Class<?> main,
            List<String> arguments,
            Set<PlantedBug> bugs) {
        this.sandbox = sandbox;
        this.name = name;
        this.links = nodes.stream()
                .map(node -> FaultProxy.to(LoopbackPorts.LOOPBACK, node.port()))
                .toList();
        this.main = main;
        this.arguments = arguments;
        this.bugs = bugs;
    }

    public String name() {
        return name;
    }

    /** Whether work that began at or after this epoch millisecond has succeeded, as this meter sees it. */
    public boolean hasFlowedSince(String meter, long millis) {
        return flowingSince.getOrDefault(meter, 0L) >= millis;
    }

    /** How much work has succeeded, as far as it had time to say. */
    public long done() {
        return done;
    }

    public String resources() {
        return name + (starts > 1 ? " (started " + starts + " times)" : "") + ": " + resources;
    }

    /** Gives it a command, and waits until it has obeyed. */
    public void command(ChildCommand command) throws IOException, InterruptedException {
        send(command.name());
        long deadline = System.nanoTime() + SECONDS.toNanos(COMMAND_PATIENCE_SECONDS);
        while (!obeyed.tryAcquire(100, MILLISECONDS)) {
            requireAlive();
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException(
                        name + " did not finish " + command + " in " + COMMAND_PATIENCE_SECONDS + " s.");
            }
        }
    }

    /** Has it collect its garbage, which stops all its threads for a moment, and report its heap and threads. */
    public void sampleResources() throws IOException {
        send(ChildRuntime.SAMPLE);
    }

    public void killAndRestart() throws IOException, InterruptedException {
        requireAlive();
        if (process != null) {
            process.destroyForcibly().waitFor();
        }
        start();
    }

    /** Starts it again if a message has halted it, and says whether one had. Any other death throws. */
    public boolean restartIfHalted() throws IOException {
        if (process == null || process.isAlive()) {
            return false;
        }
        if (process.exitValue() != ChildRuntime.HALTED) {
            requireAlive();
        }
        start();
        return true;
    }

    /** Asks it to finish its work and end, and waits for that. */
    public void stop() throws IOException, InterruptedException {
        requireAlive();
        Process stopping = process;
        process = null;
        if (stopping != null) {
            stopping.getOutputStream().close();
            if (!stopping.waitFor(STOP_PATIENCE_SECONDS, SECONDS) || stopping.exitValue() != 0) {
                throw new IllegalStateException(name + " did not stop cleanly.");
            }
        }
    }

    List<FaultProxy> links() {
        return links;
    }

    /** The meters that it has reported on. */
    Set<String> meters() {
        return flowingSince.keySet();
    }

    void requireAlive() {
        if (process != null && !process.isAlive()) {
            throw new IllegalStateException(name + " died by itself, with status " + process.exitValue() + ".");
        }
    }

    void start() throws IOException {
        starts++;
        List<String> properties = List.of(
                // A killed worker cannot delete its temporary files, and the sandbox can.
                "-Djava.io.tmpdir=" + sandbox.folder(),
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                "-D" + ChildRuntime.NAME + "=" + name,
                "-D" + ChildRuntime.URIS + "="
                        + links.stream()
                                .map(link -> SoakEnvironment.uri(link.port()))
                                .collect(joining(",")),
                "-D" + ChildRuntime.JOURNAL + "=" + sandbox.folder().resolve(name + "-" + starts + ".journal"),
                "-D" + ChildRuntime.BUGS + "="
                        + bugs.stream().map(PlantedBug::name).collect(joining(",")));
        Process started = sandbox.start(new ProcessBuilder(java(properties, main, arguments))
                .redirectError(Redirect.appendTo(
                        sandbox.folder().resolve(name + ".log").toFile())));
        process = started;
        var reader = new Thread(() -> readReports(started), name + "-reports");
        reader.setDaemon(true);
        reader.start();
    }

    /** The command that starts a small JVM on this one's class path. */
    public static List<String> java(List<String> properties, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData"));
        command.addAll(properties);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        return command;
    }

    private void send(String line) throws IOException {
        requireAlive();
        var input = Objects.requireNonNull(process).getOutputStream();
        input.write((line + "\n").getBytes(UTF_8));
        input.flush();
    }

    private void readReports(Process from) {
        long before = done;
        try (var reports = from.inputReader(UTF_8)) {
            for (String line = reports.readLine(); line != null; line = reports.readLine()) {
                String[] words = line.split(" ", -1);
                switch (words[0]) {
                    case ChildRuntime.PROGRESS -> {
                        done = before + Long.parseLong(words[1]);
                        for (int i = 2; i < words.length; i += 2) {
                            flowingSince.put(words[i], Long.parseLong(words[i + 1]));
                        }
                    }
                    case ChildRuntime.SAMPLE -> resources.add(Long.parseLong(words[1]), Long.parseLong(words[2]));
                    case ChildRuntime.OBEYED -> obeyed.release();
                    default -> System.err.println(name + ": " + line);
                }
            }
        } catch (IOException killed) {
            // Killing a process closes its pipes.
        }
    }
}
