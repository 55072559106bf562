package io.github.amqpcontract.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The broker URIs that the {@code spring.rabbitmq} settings stand for. No error quotes a setting: in a malformed address,
 * any part may be a piece of the password.
 */
final class RabbitAddresses {
    private static final String HOST = "\\[[\\p{XDigit}:.]+]|[\\w.-]+";
    private static final Pattern ADDRESS = Pattern.compile("(?:(?<scheme>(?i:amqps?))://)?"
            + "(?:(?<user>[^:@]*)(?::(?<password>[^@]*))?@)?"
            + "(?<host>" + HOST + ")(?::(?<port>\\d{1,5}))?(?:/(?<virtualHost>[^@]*))?");
    /** One to four bytes, in the shapes that UTF-8 gives a character. */
    private static final Pattern ESCAPED_CHARACTER = Pattern.compile(
            "%[0-7]\\p{XDigit}|(?:%C[2-9A-F]|%D\\p{XDigit}|%E\\p{XDigit}CONTINUATION|%F[0-4]CONTINUATION{2})CONTINUATION"
                    .replace("CONTINUATION", "(?:%[89AB]\\p{XDigit})"),
            Pattern.CASE_INSENSITIVE);

    private static final String ESCAPING = "Write each as [amqp[s]://][user:password@]host[:port][/virtual-host]."
            + " In a user, password or virtual host, write @ as %40 and a comma as %2C,"
            + " or set spring.rabbitmq.password, which needs no escaping.";

    private final List<Node> nodes;

    private RabbitAddresses(List<Node> nodes) {
        this.nodes = nodes;
    }

    static RabbitAddresses of(RabbitSettings settings) {
        Node plain = new Node(
                settings.ssl().requested(),
                settings.username(),
                settings.password(),
                bracketed(settings.host().strip()),
                settings.port(),
                settings.virtualHost());
        List<String> given = settings.addresses().stream()
                .map(String::strip)
                .filter(address -> !address.isEmpty())
                .toList();
        if (!given.isEmpty()) {
            return new RabbitAddresses(parse(given, plain));
        }
        if (!plain.host().matches(HOST)) {
            throw new StartupFailure(
                    "spring.rabbitmq.host is not one host name or IP address.",
                    "Put a port in spring.rabbitmq.port, and a URI or several hosts in spring.rabbitmq.addresses.");
        }
        return new RabbitAddresses(List.of(plain));
    }

    List<String> uris() {
        return nodes.stream().map(Node::uri).toList();
    }

    boolean tls() {
        return nodes.get(0).tls();
    }

    static String bracketed(String host) {
        return host.matches("(?:\\p{XDigit}*:){2}[\\p{XDigit}:.]*") ? "[" + host + "]" : host;
    }

    /** What the first address leaves out comes from the other settings, and what a later one does from the first. */
    private static List<Node> parse(List<String> given, Node plain) {
        List<Node> nodes = new ArrayList<>();
        for (String address : given) {
            String which = "Address " + (nodes.size() + 1) + " of spring.rabbitmq.addresses";
            Matcher parts = ADDRESS.matcher(address);
            if (!parts.matches()) {
                throw new StartupFailure(which + " is malformed.", ESCAPING);
            }
            // A bare comma in a password turns user:12,34@host into the hosts user:12 and 34@host.
            if (parts.group("user") != null
                    && given.subList(0, nodes.size()).stream().anyMatch(earlier -> !earlier.contains("@"))) {
                throw new StartupFailure(which + " has a login, and an earlier one has none.", ESCAPING);
            }
            nodes.add(node(parts, nodes.isEmpty() ? plain : nodes.get(0)));
        }
        if (nodes.stream().map(Node::tls).distinct().count() > 1) {
            throw new StartupFailure(
                    "spring.rabbitmq.addresses has addresses with TLS and without.",
                    "Start all of them with amqps://, or all with amqp://.");
        }
        return nodes;
    }

    private static Node node(Matcher parts, Node fallback) {
        String scheme = parts.group("scheme");
        String port = parts.group("port");
        return new Node(
                scheme == null ? fallback.tls() : scheme.equalsIgnoreCase("amqps"),
                decoded(parts.group("user"), fallback.user()),
                decoded(parts.group("password"), fallback.password()),
                parts.group("host"),
                port == null ? null : Integer.valueOf(port),
                decoded(parts.group("virtualHost"), fallback.virtualHost()));
    }

    /** Spring Boot takes a % as it stands, and so do we, unless it begins the escapes of a character. */
    private static String decoded(@Nullable String text, String fallback) {
        return text == null
                ? fallback
                : ESCAPED_CHARACTER
                        .matcher(text)
                        .replaceAll(escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)));
    }

    private record Node(
            boolean tls,
            String user,
            String password,
            String host,
            @Nullable Integer port,
            String virtualHost) {
        String uri() {
            return (tls ? "amqps://" : "amqp://") + encoded(user) + ":" + encoded(password) + "@" + host + ":"
                    + Objects.requireNonNullElse(port, tls ? 5671 : 5672) + "/"
                    + encoded(virtualHost.isBlank() ? "/" : virtualHost);
        }

        private static String encoded(String text) {
            return URLEncoder.encode(text, UTF_8).replace("+", "%20");
        }

        @Override
        public String toString() {
            return host;
        }
    }
}
