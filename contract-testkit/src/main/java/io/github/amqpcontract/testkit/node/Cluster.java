package io.github.amqpcontract.testkit.node;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** One or more private RabbitMQ nodes on loopback, with no plugins. They end with the cluster, or with the JVM. */
public final class Cluster implements AutoCloseable {
    private final ProcessSandbox sandbox = new ProcessSandbox();
    private final List<Node> nodes = new ArrayList<>();

    private Cluster() {}

    /** Starts nodes of the installed RabbitMQ, with these further arguments for Erlang, and waits until all are up. */
    public static Cluster start(int size, List<String> flags) {
        RabbitInstallation installation = RabbitInstallation.find()
                .orElseThrow(() -> new IllegalStateException("RabbitMQ is not installed: no rabbitmq-server is on the"
                        + " PATH or in /usr/lib/rabbitmq/bin. Install rabbitmq-server with apt-get or from conda-forge,"
                        + " or rabbitmq with brew. Or start Docker, or set AMQP_TEST_BROKER to a broker's URL."));
        var cluster = new Cluster();
        try {
            cluster.boot(installation, size, flags);
            return cluster;
        } catch (IOException e) {
            cluster.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    public List<Node> nodes() {
        return List.copyOf(nodes);
    }

    public ProcessSandbox sandbox() {
        return sandbox;
    }

    @Override
    public void close() {
        sandbox.close();
    }

    private void boot(RabbitInstallation installation, int size, List<String> flags) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(
                        sandbox.folder().resolve(".erlang.cookie"),
                        UUID.randomUUID().toString()),
                PosixFilePermissions.fromString("r--------"));

        // Left to itself, Erlang starts epmd as a daemon that nothing ever stops.
        int epmdPort = LoopbackPorts.free();
        sandbox.start(new ProcessBuilder(
                        installation.epmd().toString(),
                        "-address",
                        LoopbackPorts.LOOPBACK,
                        "-port",
                        Integer.toString(epmdPort))
                .redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD));

        List<String> names = IntStream.rangeClosed(1, size)
                .mapToObj(number -> "rabbit" + number + "@localhost")
                .toList();
        String settings = size == 1 ? "" : clusterOf(names);
        for (String name : names) {
            nodes.add(new Node(sandbox, installation, name, epmdPort, settings, flags));
        }
        nodes.forEach(Node::launch);
        nodes.forEach(Node::start);
        nodes.get(0).eval(size + " = length(rabbit_nodes:all_running())");
    }

    private static String clusterOf(List<String> names) {
        var settings = new StringBuilder("cluster_formation.peer_discovery_backend = classic_config\n");
        for (int i = 0; i < names.size(); i++) {
            settings.append("cluster_formation.classic_config.nodes.%s = %s\n".formatted(i + 1, names.get(i)));
        }
        return settings.toString();
    }
}
