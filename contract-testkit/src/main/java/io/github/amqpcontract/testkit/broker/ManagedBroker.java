package io.github.amqpcontract.testkit.broker;

import static io.github.amqpcontract.testkit.broker.BrokerEndpoint.escape;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.testkit.node.ErlangEvaluator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A broker reached through its management plugin. */
final class ManagedBroker implements Broker {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final BrokerEndpoint endpoint;
    private final String api;
    private final @Nullable ErlangEvaluator erlang;

    ManagedBroker(BrokerEndpoint endpoint, String managementUrl, @Nullable ErlangEvaluator erlang) {
        this.endpoint = endpoint;
        this.api = managementUrl.replaceFirst("/*$", "/api/");
        this.erlang = erlang;
    }

    @Override
    public BrokerEndpoint endpoint() {
        return endpoint;
    }

    @Override
    public void addVirtualHost(String name) {
        send("PUT", "vhosts/" + escape(name), "{}");
        send(
                "PUT",
                "permissions/" + escape(name) + "/" + escape(endpoint.user()),
                "{\"configure\": \".*\", \"write\": \".*\", \"read\": \".*\"}");
    }

    @Override
    public void deleteVirtualHost(String name) {
        send("DELETE", "vhosts/" + escape(name), "");
    }

    @Override
    public List<String> queues(String virtualHost) {
        List<String> names = new ArrayList<>();
        send("GET", "queues/" + escape(virtualHost) + "?disable_stats=true", "")
                .forEach(queue -> names.add(queue.path("name").asText()));
        return names;
    }

    @Override
    public Optional<ErlangEvaluator> erlang() {
        return Optional.ofNullable(erlang);
    }

    private JsonNode send(String method, String path, String body) {
        String login = endpoint.user() + ":" + endpoint.password();
        var request = HttpRequest.newBuilder(URI.create(api + path))
                .method(method, BodyPublishers.ofString(body))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofSeconds(60))
                .build();
        try {
            var response = http.send(request, BodyHandlers.ofString());
            if (response.statusCode() / 100 != 2) {
                throw new IOException("HTTP " + response.statusCode() + " " + response.body());
            }
            return JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(
                    method + " /api/" + path + " failed on port "
                            + request.uri().getPort() + " of "
                            + request.uri().getHost() + ": " + e + ". The broker needs the management plugin (see "
                            + SharedBroker.MANAGEMENT + "), and " + endpoint.user() + " must be an administrator.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for RabbitMQ.", e);
        }
    }
}
