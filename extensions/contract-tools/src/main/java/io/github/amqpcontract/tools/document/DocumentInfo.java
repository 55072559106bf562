package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.ContractError.Problem;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a document says beside its contract.
 *
 * @param servers each server's AMQP URI, by name
 */
public record DocumentInfo(
        String title, String version, @Nullable String description, SortedMap<String, String> servers) {
    /** One for each server whose name or URI cannot be used. None quotes the URI, which may hold a password. */
    public List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        servers.forEach((name, uri) -> {
            if (!name.matches("[\\w-]+")) {
                problems.add(Problem.of("server", "a server's name takes only letters, digits, _ and -."));
            } else if (server(uri).isEmpty()) {
                problems.add(Problem.of("server " + name, "needs a URI such as amqps://broker.example.com:5671/shop."));
            }
        });
        return problems;
    }

    void writeTo(ObjectNode document) {
        ObjectNode info = document.putObject("info").put("title", title).put("version", version);
        if (description != null) {
            info.put("description", description);
        }
        servers.forEach((name, uri) ->
                document.withObjectProperty("servers").set(name, server(uri).orElseThrow()));
    }

    /** The login and the query are left out. */
    private static Optional<ObjectNode> server(String text) {
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
        String scheme = Objects.toString(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        String authority = Objects.toString(uri.getRawAuthority(), "");
        String host = authority.substring(authority.lastIndexOf('@') + 1);
        // An @ after the authority means that a password holds a /, ? or # that was not escaped.
        boolean loginCutShort = text.lastIndexOf('@') > text.indexOf(authority) + authority.length();
        if (!scheme.matches("amqps?") || host.isEmpty() || loginCutShort) {
            return Optional.empty();
        }
        ObjectNode server = JsonNodeFactory.instance
                .objectNode()
                .put("host", host)
                .put("protocol", scheme)
                .put("protocolVersion", "0.9.1");
        return Optional.of(uri.getRawPath().length() > 1 ? server.put("pathname", uri.getRawPath()) : server);
    }
}
