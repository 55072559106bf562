package io.github.amqpcontract.bench.measure;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.testkit.node.ProcessSandbox;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A private RabbitMQ node, the settings and the report. Owned by the main thread. */
public final class BenchEnvironment implements AutoCloseable {
    /** RabbitMQ binds its schedulers to cores. The testkit undoes that, since its nodes share a machine. */
    private static final List<String> STOCK_SCHEDULERS = List.of("+stbt", "db");

    private final BenchSettings settings;
    private final Consumer<String> report;
    private final Cluster cluster;
    private final Node node;
    private final ProcessHandle broker;
    private final Connection connection;
    private final Channel channel;

    public BenchEnvironment(BenchSettings settings, Consumer<String> report) throws IOException, TimeoutException {
        this.settings = settings;
        this.report = report;
        cluster = Cluster.start(1, settings.testkitBroker() ? List.of() : STOCK_SCHEDULERS);
        node = cluster.nodes().get(0);
        broker = ProcessHandle.of(Long.parseLong(node.eval("list_to_integer(os:getpid())")))
                .orElseThrow();
        connection = connectionFactory().newConnection();
        channel = connection.createChannel();
    }

    public BenchSettings settings() {
        return settings;
    }

    public String uri() {
        return "amqp://guest:guest@" + LoopbackPorts.LOOPBACK + ":" + node.port();
    }

    public ConnectionFactory connectionFactory() {
        var factory = new ConnectionFactory();
        factory.setHost(LoopbackPorts.LOOPBACK);
        factory.setPort(node.port());
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    /** For a section's other programs, such as a database. */
    public ProcessSandbox sandbox() {
        return cluster.sandbox();
    }

    /** Declares a contract's topology for one round. Closing the result deletes its queues. */
    public AutoCloseable declare(Contract contract) {
        try (Client client = Client.builder(contract).uri(uri()).connect().getOrThrow()) {
            List<Queue> queues = client.topology().queues();
            return () -> {
                for (Queue queue : queues) {
                    channel.queueDelete(queue.name());
                }
            };
        }
    }

    /** The ready messages of the queue, or of all its partitions. */
    public long depth(Queue queue) throws IOException {
        long ready = 0;
        for (Queue each : onBroker(queue)) {
            ready += channel.messageCount(each.name());
        }
        return ready;
    }

    /** The queue's partitions, or else the queue. */
    public static List<Queue> onBroker(Queue queue) {
        return queue.partitions().isEmpty() ? List.of(queue) : queue.partitions();
    }

    /** Changes one of the broker's settings, for the channels that open until the result is closed. */
    public AutoCloseable configure(String setting, int value) {
        String former = node.eval("application:get_env(rabbit, " + setting + ", undefined)");
        node.eval("application:set_env(rabbit, " + setting + ", " + value + ")");
        return () -> node.eval("application:set_env(rabbit, " + setting + ", " + former + ")");
    }

    /** Does work on this many messages, and gives what it took. */
    public RoundSample measure(int messages, Work work) throws Exception {
        System.gc();
        var before = ResourceCounters.read(broker);
        long start = System.nanoTime();
        work.run();
        long nanos = System.nanoTime() - start;
        return ResourceCounters.read(broker).since(before, messages, nanos);
    }

    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }

    /** Adds a paragraph, a heading or a table to the report. */
    public void print(Object block) {
        report.accept(block.toString().strip() + "\n");
    }

    public String conditions() {
        return "RabbitMQ %s, Java %s, %d cores. Each figure is the median of %d rounds, with the lowest and highest."
                .formatted(
                        connection.getServerProperties().get("version"),
                        System.getProperty("java.version"),
                        Runtime.getRuntime().availableProcessors(),
                        settings.rounds());
    }

    @Override
    public void close() {
        connection.abort();
        cluster.close();
    }
}
