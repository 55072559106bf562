package io.github.amqpcontract.cli;

import io.github.amqpcontract.client.Connections;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says which broker to use. */
final class BrokerOption {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    @Option(
            names = "--uri",
            paramLabel = "URI",
            description = "The broker, as amqp://user:password@host/vhost. Default: AMQP_URI from the environment.")
    private @Nullable String uri;

    Optional<String> uri(Terminal terminal) {
        return Optional.ofNullable(uri).or(() -> terminal.variable("AMQP_URI"));
    }

    Connections connections(Terminal terminal, String command) {
        String broker =
                uri(terminal).orElseThrow(() -> terminal.misuse("There is no broker. Set AMQP_URI, or pass --uri."));
        return Connections.builder()
                .uri(broker)
                .connectionName("amqp-contract " + command)
                .connectTimeout(CONNECT_TIMEOUT)
                .build();
    }
}
