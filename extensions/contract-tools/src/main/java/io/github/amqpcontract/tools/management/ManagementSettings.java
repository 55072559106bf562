package io.github.amqpcontract.tools.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.ContractError.Problem;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the management API is, and how to log in.
 *
 * @param base the URL up to {@code /api}, with no login; empty if the one given cannot be used
 */
public record ManagementSettings(
        String base,
        String user,
        String password,
        String virtualHost,
        @Nullable SSLContext sslContext,
        Duration timeout) {
    private static final Pattern WITH_LOGIN = Pattern.compile("(?is)(https?://)(?:([^:/]*)(?::(.*))?@)?([^@]*)");
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

    public static ManagementSettings of(String url) {
        ManagementSettings unusable = new ManagementSettings("", "guest", "guest", "/", null, Duration.ofSeconds(30));
        Matcher parts = WITH_LOGIN.matcher(url.strip());
        if (!parts.matches()) {
            return unusable;
        }
        try {
            // A URL copied from the browser ends in a fragment, and one from a script in /api.
            URI base = new URI(
                    parts.group(1) + parts.group(4).replaceFirst("#.*", "").replaceFirst("(?<=[^/])(/api)?/*$", ""));
            if (base.getHost() == null || base.getRawQuery() != null) {
                return unusable;
            }
            boolean login = parts.group(2) != null;
            return new ManagementSettings(
                    base.toASCIIString(),
                    login ? decode(parts.group(2)) : unusable.user,
                    login ? decode(Objects.toString(parts.group(3), "")) : unusable.password,
                    unusable.virtualHost,
                    null,
                    unusable.timeout);
        } catch (URISyntaxException | IllegalArgumentException malformed) {
            return unusable;
        }
    }

    private static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }

    public ManagementSettings login(String name, String secret) {
        return new ManagementSettings(base, name, secret, virtualHost, sslContext, timeout);
    }

    public ManagementSettings virtualHost(String name) {
        return new ManagementSettings(base, user, password, name, sslContext, timeout);
    }

    public ManagementSettings sslContext(@Nullable SSLContext context) {
        return new ManagementSettings(base, user, password, virtualHost, context, timeout);
    }

    public ManagementSettings timeout(Duration wait) {
        return new ManagementSettings(base, user, password, virtualHost, sslContext, wait);
    }

    List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        if (base.isEmpty()) {
            problems.add(Problem.of(
                    "management URL",
                    "it cannot be read. Write it as http://user:password@host:15672, with a % in the login as %25."));
        }
        if (virtualHost.isEmpty()) {
            problems.add(Problem.of("virtualHost", "it is empty. The default virtual host is called /."));
        }
        if (timeout.isNegative() || timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
            problems.add(Problem.of("timeout", "give a duration above zero, of at most a day."));
        }
        return problems;
    }

    /** The URL of a collection in the virtual host, such as {@code queues}, or of something in it. */
    public String url(String collection, String... names) {
        return Stream.concat(Stream.of(virtualHost), Stream.of(names))
                .map(name -> URLEncoder.encode(name, UTF_8).replace("+", "%20"))
                .collect(Collectors.joining("/", base + "/api/" + collection + "/", ""));
    }

    @Override
    public String toString() {
        return "virtual host \"" + virtualHost + "\" at " + base;
    }
}
