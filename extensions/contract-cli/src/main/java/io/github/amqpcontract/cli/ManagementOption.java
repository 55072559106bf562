package io.github.amqpcontract.cli;

import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.tools.ManagementApi;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the broker's management API is. */
final class ManagementOption {
    @Option(
            names = "--management",
            paramLabel = "URL",
            description =
                    "The management API, as http://user:password@host:15672. Without a login, it takes that of the"
                            + " broker's URI. Default: AMQP_MANAGEMENT_URL from the environment.")
    private @Nullable String url;

    @Option(
            names = "--vhost",
            paramLabel = "NAME",
            description = "The virtual host to ask the management API about. Default: that of the broker's URI, or /.")
    private @Nullable String virtualHost;

    Optional<ManagementApi> api(Terminal terminal, BrokerOption broker) {
        return Optional.ofNullable(url)
                .or(() -> terminal.variable("AMQP_MANAGEMENT_URL"))
                .map(given -> {
                    ConnectionFactory defaults = new ConnectionFactory();
                    broker.uri(terminal).ifPresent(uri -> read(uri, defaults, terminal));
                    ManagementApi api = ManagementApi.at(given)
                            .virtualHost(Objects.requireNonNullElse(virtualHost, defaults.getVirtualHost()));
                    return given.contains("@") ? api : api.login(defaults.getUsername(), defaults.getPassword());
                });
    }

    private static void read(String uri, ConnectionFactory into, Terminal terminal) {
        try {
            // Only the login and the virtual host matter here. An empty path is the default virtual host.
            into.setUri(uri.strip().replaceFirst("(?i)^amqps:", "amqp:").replaceFirst("/?(\\?[^@]*)?$", ""));
        } catch (URISyntaxException | GeneralSecurityException | IllegalArgumentException unreadable) {
            throw terminal.misuse("The broker's URI cannot be read. Write it as amqp://user:password@host/vhost.");
        }
    }
}
