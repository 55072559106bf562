package io.github.amqpcontract.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether a request comes from someone who has the link, and from our own page. Immutable. */
public final class AccessGuard {
    private static final Pattern NAME =
            Pattern.compile("[\\w.-]+|\\[?[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*]?");
    private static final Pattern PORT = Pattern.compile(":\\d+$");

    private final String prefix;
    private final Set<String> hosts = new HashSet<>(Set.of("localhost", "127.0.0.1", "[::1]"));

    AccessGuard(Collection<String> hostNames) {
        byte[] token = new byte[16];
        new SecureRandom().nextBytes(token);
        this.prefix = "/" + HexFormat.of().formatHex(token) + "/";
        hostNames.stream().map(AccessGuard::inUrl).forEach(hosts::add);
    }

    public static boolean isHostName(String name) {
        return NAME.matcher(name).matches();
    }

    /** As a browser writes it. */
    static String inUrl(String host) {
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host).toLowerCase(Locale.ROOT);
    }

    /**
     * The start of every path. The token is there rather than in a cookie, which a browser would also send to every other
     * port of the same host.
     */
    String prefix() {
        return prefix;
    }

    /** The rest of an allowed request's path. The port is not compared with ours, since a tunnel or a proxy changes it. */
    String admit(String path, Function<String, @Nullable String> header) {
        String host = Objects.toString(header.apply("Host"), "").toLowerCase(Locale.ROOT);
        if (!hosts.contains(PORT.matcher(host).replaceFirst(""))) {
            throw new RequestRefusal(403, "The console does not answer under this host name. See --allow-host.");
        }
        String start = path.substring(0, Math.min(path.length(), prefix.length()));
        if (!MessageDigest.isEqual(prefix.getBytes(UTF_8), start.getBytes(UTF_8))) {
            throw new RequestRefusal(403, "Open the whole link that the console printed when it started.");
        }
        String rest = path.substring(prefix.length());
        String origin = header.apply("Origin");
        String site = header.apply("Sec-Fetch-Site");
        boolean ownOrigin = origin == null || origin.equals("http://" + host) || origin.equals("https://" + host);
        boolean ownSite = site == null || site.equals("same-origin") || site.equals("none");
        boolean followsLink = rest.isEmpty() && "document".equals(header.apply("Sec-Fetch-Dest"));
        if (!ownOrigin || !(ownSite || followsLink)) {
            throw new RequestRefusal(403, "The console answers only its own page.");
        }
        return rest;
    }
}
