package io.github.amqpcontract.client.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.wire.Text;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An AMQP URI, taken apart. {@code java.net.URI} is no help here: given a host with an underscore or a stray {@code @},
 * it reports no host and no user, which other clients then take for guest at localhost.
 */
public record BrokerAddress(
        boolean tls,
        String host,
        int port,
        String user,
        String password,
        String virtualHost,
        Map<String, Integer> parameters,
        List<String> mechanisms) {
    static final String HEARTBEAT = "heartbeat";
    static final String CONNECTION_TIMEOUT = "connection_timeout";
    static final String CHANNEL_MAX = "channel_max";
    static final String EXTERNAL = "external";
    private static final String AUTH_MECHANISM = "auth_mechanism=";
    private static final String DEFAULT_USER = "guest";

    private static final Pattern URI = Pattern.compile(
            "(?i:(?<scheme>amqps?))://(?:(?<login>[^@/?#]*)@)?(?<server>[^@/?#]*)(?:/(?<path>[^@?#]*))?(?:\\?(?<query>[^@#]*))?");
    private static final Pattern SERVER =
            Pattern.compile("(?:\\[(?<v6>[\\p{XDigit}:.]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");

    /** An Err says what is wrong without quoting the URI, which may hold a password. */
    public static Result<BrokerAddress, String> parse(@Nullable String uri) {
        try {
            return Result.ok(read(uri == null ? "" : uri.strip()));
        } catch (Malformed malformed) {
            return Result.err("The broker's URI " + malformed.getMessage());
        }
    }

    private static BrokerAddress read(String uri) throws Malformed {
        require(uri.matches("(?is)amqps?://.*"), "must start with amqp:// or amqps://.");
        Matcher parts = URI.matcher(uri);
        require(
                parts.matches(),
                "is ambiguous. In a user, password or virtual host, write @ as %40, / as %2F, ? as %3F and # as %23.");
        Matcher server = SERVER.matcher(parts.group("server"));
        require(server.matches(), "needs a host, and may then have a colon and a port number.");
        boolean tls = parts.group("scheme").toLowerCase(Locale.ROOT).equals("amqps");
        int port = server.group("port") == null ? (tls ? 5671 : 5672) : Integer.parseInt(server.group("port"));
        require(port >= 1 && port <= 65_535, "has a port outside 1 to 65535.");
        String[] login = (parts.group("login") == null ? "guest:guest" : parts.group("login")).split(":", 2);
        require(login.length == 2 && !login[0].isEmpty(), "needs both a user and a password, as user:password@host.");
        String path = parts.group("path") == null ? "" : parts.group("path");
        require(!path.contains("/"), "has a / in its virtual host. Write it as %2F.");
        String query = parts.group("query");
        List<String> pairs = query == null || query.isEmpty() ? List.of() : List.of(query.split("&", -1));
        return new BrokerAddress(
                tls,
                server.group("v6") == null ? server.group("name") : server.group("v6"),
                port,
                decode(login[0]),
                decode(login[1]),
                path.isEmpty() ? "/" : decode(path),
                parameters(pairs),
                mechanisms(pairs));
    }

    private static Map<String, Integer> parameters(List<String> pairs) throws Malformed {
        Map<String, Integer> parameters = new HashMap<>();
        for (String pair : pairs) {
            if (pair.startsWith(AUTH_MECHANISM)) {
                continue;
            }
            String[] sides = pair.split("=", 2);
            require(
                    Set.of(HEARTBEAT, CONNECTION_TIMEOUT, CHANNEL_MAX).contains(sides[0])
                            && sides.length == 2
                            && sides[1].matches("\\d{1,9}"),
                    "has a parameter other than auth_mechanism and the numbers heartbeat, connection_timeout and"
                            + " channel_max. Set the rest with connectionFactory().");
            parameters.put(sides[0], Integer.valueOf(sides[1]));
        }
        return Map.copyOf(parameters);
    }

    private static List<String> mechanisms(List<String> pairs) throws Malformed {
        List<String> mechanisms = pairs.stream()
                .filter(pair -> pair.startsWith(AUTH_MECHANISM))
                .map(pair -> pair.substring(AUTH_MECHANISM.length()).toLowerCase(Locale.ROOT))
                .toList();
        require(
                Set.of("plain", EXTERNAL).containsAll(mechanisms),
                "has an auth_mechanism other than plain and external. Set another with connectionFactory().");
        return mechanisms;
    }

    private static String decode(String text) throws Malformed {
        require(
                !Pattern.compile("%(?!\\p{XDigit}{2})").matcher(text).find(),
                "has a % that two hex digits do not follow. Write it as %25.");
        // Unlike in a form, a plus is a plus.
        String decoded = URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        require(decoded.indexOf('\uFFFD') < 0, "has % escapes that are not UTF-8.");
        return decoded;
    }

    private static void require(boolean condition, String otherwise) throws Malformed {
        if (!condition) {
            throw new Malformed(otherwise);
        }
    }

    /** What the nodes of one cluster all accept or all refuse. It holds the password. */
    List<Object> login() {
        return List.of(tls, user, password, virtualHost, mechanisms);
    }

    /** Leaves out the password, and the default user, whom a supplier or a certificate usually replaces. */
    @Override
    public String toString() {
        return Text.printable((tls ? "amqps://" : "amqp://") + (user.equals(DEFAULT_USER) ? "" : user + "@")
                + (host.contains(":") ? "[" + host + "]" : host) + ":" + port + "/" + virtualHost.replace("/", "%2F"));
    }

    private static final class Malformed extends Exception {
        private static final long serialVersionUID = 1;

        Malformed(String message) {
            super(message, null, false, false);
        }
    }
}
