package io.github.amqpcontract.testkit.node;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An installed RabbitMQ.
 *
 * @param server its start script
 * @param erlang the folder to search first for {@code erl} and {@code epmd}
 */
public record RabbitInstallation(Path server, Path erlang) {
    private static final Path SYSTEM_PACKAGE = Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server");

    /** The first {@code rabbitmq-server} on the PATH, else the system package's. */
    public static Optional<RabbitInstallation> find() {
        return Stream.concat(path().map(folder -> folder.resolve("rabbitmq-server")), Stream.of(SYSTEM_PACKAGE))
                .filter(Files::isExecutable)
                // What a system package puts there is a wrapper that needs root and changes user.
                .filter(server -> !server.startsWith("/usr/sbin") && !server.startsWith("/sbin"))
                .findFirst()
                .map(server -> new RabbitInstallation(
                        server, server.equals(SYSTEM_PACKAGE) ? Path.of("/usr/bin") : server.resolveSibling("")));
    }

    String searchPath() {
        return folders().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    Path epmd() {
        return folders()
                .map(folder -> folder.resolve("epmd"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "Found " + server + ", but not epmd. Put Erlang's bin folder on the PATH."));
    }

    private Stream<Path> folders() {
        return Stream.concat(Stream.of(erlang), path());
    }

    private static Stream<Path> path() {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder).toAbsolutePath());
    }
}
