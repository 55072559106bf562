package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names under which the inbox knows a source. They are stored, so they may never change. Sources need names of their
 * own because two messages on one queue can carry the same id, as one order's often do.
 *
 * @param own the name under which the source's ids are recorded
 * @param wider a name whose records count for the source too, or else the same as {@code own}
 */
public record SourceName(String own, String wider) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^}]*}");

    /** A name that the user chose. */
    public static SourceName given(String name) {
        String stored = StoredText.escape(name);
        return new SourceName(stored, stored);
    }

    /**
     * The queue, exchange and key name a route's source. Only a key with placeholders can have several subscriptions on
     * one queue, so there a pattern of the subscription's own is added. The first release recorded all of those under the
     * route's name. No source beside them records there now, since its pattern would overlap theirs.
     */
    public static SourceName of(Source<?> source) {
        String key = source.route().routingKey();
        String everyKey = PLACEHOLDER.matcher(key).replaceAll("*");
        List<Binding> bindings = source.bindings();
        Stream<String> matchedHeaders = bindings.stream()
                .flatMap(binding -> binding.arguments().entrySet().stream())
                .map(argument -> argument.getKey() + "=" + argument.getValue())
                .sorted();
        String route = Stream.concat(
                        Stream.of(
                                source.queue().name(), source.route().exchange().name(), everyKey),
                        matchedHeaders)
                .map(SourceName::part)
                .collect(Collectors.joining("|"));
        String pattern = bindings.isEmpty() ? "" : bindings.get(0).key();
        boolean couldShare = !everyKey.equals(key) && !pattern.isEmpty() && !pattern.equals(everyKey);
        return new SourceName(couldShare ? route + "|" + part(pattern) : route, route);
    }

    private static String part(String text) {
        return StoredText.escape(text).replace("|", "\\|");
    }
}
