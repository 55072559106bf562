package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.sql.InboxKey;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.worker.Delivery;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names under which the inbox knows a source's messages. They are stored, so they may never change. Different
 * messages can carry the same id, as one order's often do, so a name holds all else that a repeat has in common with the
 * first: its source, and its routing key and its case where the source gets more than one. Immutable.
 */
public final class SourceName {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^}]*}");

    /** What a routing key is appended to. */
    private final String stem;

    /** The source's own name, and then any wider one. An id that is recorded under these counts for every key and case. */
    private final List<String> names;

    private final boolean manyKeys;
    private final boolean manyCases;

    private SourceName(Source<?> source, String stem, List<String> names) {
        this.stem = stem;
        this.names = names;
        this.manyKeys = getsManyKeys(source);
        this.manyCases =
                source.schema().type().isSealed() && !source.schema().type().isEnum();
    }

    /** A name that the user chose. No escaped text holds its stem's ending. */
    public static SourceName given(String name, Source<?> source) {
        String stored = StoredText.escape(name);
        return new SourceName(source, stored + "\\|", List.of(stored));
    }

    /**
     * The queue, exchange and key name a route's source. Only a key with placeholders can have several subscriptions on
     * one queue, so there a pattern of the subscription's own is added. A table can hold ids of those under the route's
     * name too. No source beside them records there, since its pattern would overlap theirs.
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
        return new SourceName(
                source, route + "|", couldShare ? List.of(route + "|" + part(pattern), route) : List.of(route));
    }

    public String own() {
        return names.get(0);
    }

    /** The row for what a key function gave, which alone says what a repeat is. */
    public InboxKey ofKey(String key) {
        return new InboxKey(own(), StoredText.escape(key), names.subList(1, names.size()));
    }

    /** The row for a message's own id. */
    public InboxKey ofMessage(Delivery<?> delivery, String id) {
        if (!manyKeys && !manyCases) {
            return ofKey(id);
        }
        String name = manyKeys ? stem + part(delivery.routingKey()) : own();
        if (manyCases) {
            name += "\\:" + delivery.payload().getClass().getSimpleName();
        }
        return new InboxKey(name, StoredText.escape(id), names);
    }

    /** Only an exact binding of our own lets through no more than one key. */
    private static boolean getsManyKeys(Source<?> source) {
        if (source.queue().isExisting()) {
            return true;
        }
        if (source.bindings().isEmpty()) {
            return false;
        }
        Binding first = source.bindings().get(0);
        return switch (first.exchange().type()) {
            case "direct" -> false;
            case "topic" -> Topics.words(first.key()).stream().anyMatch(word -> word.equals("*") || word.equals("#"));
            default -> true;
        };
    }

    private static String part(String text) {
        return StoredText.escape(text).replace("|", "\\|");
    }
}
