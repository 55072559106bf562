package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.sql.InboxKey;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Replacement;
import io.github.amqpcontract.worker.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    private final String firstQueue;

    /** The names by the queue's own name, if that is not the first. A process may have used them before it knew of that. */
    private final @Nullable SourceName unaware;

    private SourceName(
            Source<?> source, FirstQueue first, String stem, List<String> names, @Nullable SourceName unaware) {
        this.stem = stem;
        this.names = names;
        this.firstQueue = first.name();
        this.unaware = unaware;
        this.manyKeys = first.existing() || getsManyKeys(source);
        this.manyCases =
                source.schema().type().isSealed() && !source.schema().type().isEnum();
    }

    /** A name that the user chose. No escaped text holds its stem's ending. */
    static SourceName given(String name, Source<?> source, FirstQueue first) {
        String stored = StoredText.escape(name);
        return new SourceName(source, first, stored + "\\|", List.of(stored), null);
    }

    /**
     * The queue, exchange and key name a route's source. Only a key with placeholders can have several subscriptions on
     * one queue, so there a pattern of the subscription's own is added. A table can hold ids of those under the route's
     * name too. No source beside them records there, since its pattern would overlap theirs.
     */
    static SourceName of(Source<?> source, FirstQueue first) {
        boolean direct = source.route().exchange().name().isEmpty();
        String key = direct ? first.name() : source.route().routingKey();
        String everyKey = PLACEHOLDER.matcher(key).replaceAll("*");
        List<Binding> bindings = source.bindings();
        Stream<String> matchedHeaders = bindings.stream()
                .flatMap(binding -> binding.arguments().entrySet().stream())
                .map(argument -> argument.getKey() + "=" + argument.getValue())
                .sorted();
        String route = Stream.concat(
                        Stream.of(first.name(), source.route().exchange().name(), everyKey), matchedHeaders)
                .map(SourceName::part)
                .collect(Collectors.joining("|"));
        String pattern = bindings.isEmpty() ? "" : bindings.get(0).key();
        boolean couldShare = !everyKey.equals(key) && !pattern.isEmpty() && !pattern.equals(everyKey);
        return new SourceName(
                source,
                first,
                route + "|",
                couldShare ? List.of(route + "|" + part(pattern), route) : List.of(route),
                first.name().equals(source.queue().name()) ? null : of(source, FirstQueue.itself(source.queue())));
    }

    public String own() {
        return names.get(0);
    }

    /** The row for what a key function gave, which alone says what a repeat is. */
    public InboxKey ofKey(String key) {
        InboxKey row = new InboxKey(own(), StoredText.escape(key), names.subList(1, names.size()));
        return unaware == null ? row : alsoUnder(row, unaware.ofKey(key));
    }

    /** The row for a message's own id. */
    public InboxKey ofMessage(Delivery<?> delivery, String id) {
        if (!manyKeys && !manyCases) {
            return ofKey(id);
        }
        String name = manyKeys ? stem + part(keyOf(delivery)) : own();
        if (manyCases) {
            name += "\\:" + delivery.payload().getClass().getSimpleName();
        }
        InboxKey row = new InboxKey(name, StoredText.escape(id), names);
        return unaware == null ? row : alsoUnder(row, unaware.ofMessage(delivery, id));
    }

    /** A message that went straight to the queue has the same key whichever of the queue's names it was sent to. */
    private String keyOf(Delivery<?> delivery) {
        Queue queue = delivery.source().queue();
        boolean straight = !firstQueue.equals(queue.name())
                && Replacement.namesOf(queue).anyMatch(delivery.routingKey()::equals)
                && History.firstExchange(delivery.raw()).orElse("").isEmpty();
        return straight ? firstQueue : delivery.routingKey();
    }

    private static InboxKey alsoUnder(InboxKey row, InboxKey other) {
        List<String> others = new ArrayList<>(row.otherSources());
        others.add(other.source());
        return new InboxKey(row.source(), row.id(), others);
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
