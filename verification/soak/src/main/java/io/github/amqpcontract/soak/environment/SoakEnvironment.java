package io.github.amqpcontract.soak.environment;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.testkit.node.ProcessSandbox;
import io.github.amqpcontract.testkit.node.QueueInspector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** A cluster and the JVMs that use it. All end with the environment, or with this JVM. Owned by the main thread. */
public final class SoakEnvironment implements AutoCloseable {
    /**
     * Neither changes what the broker promises. A short write-ahead log is quick to replay after a kill; and a dead
     * letter whose confirm died with a node is sent again after 3 s instead of 180.
     */
    private static final List<String> BROKER_FLAGS = List.of(
            "-ra", "wal_max_size_bytes", "16000000", "-rabbit", "dead_letter_worker_publisher_confirm_timeout", "3000");

    private final Cluster cluster;
    private final List<ChildProcess> children = new ArrayList<>();
    private final Set<PlantedBug> bugs;

    public SoakEnvironment(int nodes, Set<PlantedBug> bugs) {
        this.bugs = bugs;
        cluster = Cluster.start(nodes, BROKER_FLAGS);
    }

    public List<Node> nodes() {
        return cluster.nodes();
    }

    public List<ChildProcess> children() {
        return List.copyOf(children);
    }

    /** For a scenario's other programs, such as a database. */
    public ProcessSandbox sandbox() {
        return cluster.sandbox();
    }

    /** Where journals and logs go. */
    public Path folder() {
        return sandbox().folder();
    }

    /** The first node, with no proxy in the way. */
    public String directUri() {
        return uri(nodes().get(0).port());
    }

    /** A plain amqp-client connection to {@link #directUri()}. */
    public Connection connectDirectly() throws IOException, TimeoutException {
        var factory = new ConnectionFactory();
        factory.setHost(LoopbackPorts.LOOPBACK);
        factory.setPort(nodes().get(0).port());
        factory.setAutomaticRecoveryEnabled(false);
        return factory.newConnection();
    }

    /** Starts a JVM whose main method makes a {@link ChildRuntime}. Each prefers another node. */
    public ChildProcess spawn(String name, Class<?> main, String... arguments) throws IOException {
        List<Node> preferred = new ArrayList<>(nodes());
        Collections.rotate(preferred, children.size());
        return start(new ChildProcess(sandbox(), name, preferred, main, List.of(arguments), bugs));
    }

    /** As {@link #spawn}, for a process that has no link to the broker, and so none to break. */
    public ChildProcess spawnWithoutBroker(String name, Class<?> main, String... arguments) throws IOException {
        return start(new ChildProcess(sandbox(), name, List.of(), main, List.of(arguments), bugs));
    }

    /**
     * Whether work that began at or after this epoch millisecond has succeeded on each of the child's meters, in it or in
     * a process that shares the meter.
     */
    private boolean hasFlowedSince(ChildProcess child, long millis) {
        return (child.done() > 0 || !child.meters().isEmpty())
                && child.meters().stream()
                        .allMatch(meter -> children.stream().anyMatch(any -> any.hasFlowedSince(meter, millis)));
    }

    /** Waits until new work of every kind has succeeded in every process, and gives the milliseconds that took. */
    public long awaitTraffic(Duration patience) throws InterruptedException {
        long now = System.currentTimeMillis();
        for (ChildProcess child : children) {
            await("traffic through " + child.name(), patience, () -> hasFlowedSince(child, now));
        }
        return System.currentTimeMillis() - now;
    }

    /** Whether these queues hold nothing, ready or not. */
    public boolean areEmpty(List<String> queues) {
        return QueueInspector.isEmpty(nodes().get(0), "/", queues);
    }

    /** Waits for a condition, and throws if it does not come or a child dies meanwhile. */
    public void await(String what, Duration patience, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!condition.getAsBoolean()) {
            children.forEach(ChildProcess::requireAlive);
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Waited " + patience.toSeconds() + " s in vain for " + what + ".");
            }
            Thread.sleep(20);
        }
    }

    /** Copies the journals and logs to a folder that outlives the environment. */
    public Path keepEvidence() throws IOException {
        Path kept = Files.createTempDirectory("amqp-soak-");
        copyEvidence(folder(), kept);
        for (Node node : nodes()) {
            copyEvidence(node.logFolder(), kept);
        }
        return kept;
    }

    @Override
    public void close() {
        cluster.close();
    }

    static String uri(int port) {
        return "amqp://guest:guest@" + LoopbackPorts.LOOPBACK + ":" + port;
    }

    private ChildProcess start(ChildProcess child) throws IOException {
        children.add(child);
        child.start();
        return child;
    }

    private static void copyEvidence(Path from, Path to) throws IOException {
        try (var files = Files.newDirectoryStream(from, "*.{journal,log}")) {
            for (Path file : files) {
                Files.copy(file, to.resolve(file.getFileName()));
            }
        }
    }
}
