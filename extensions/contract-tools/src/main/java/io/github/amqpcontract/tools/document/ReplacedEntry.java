package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.topology.ArgumentTables;
import io.github.amqpcontract.tools.topology.ExchangeEntry;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.Replacement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A queue that another replaces, as its contract gives it. The manifest has one under the name of each queue that replaces another.
 *
 * @param partitions zero if it is not partitioned
 * @param failures {@link #OWN_QUEUE}, {@link #TO_EXCHANGE}, {@link #DROPPED}, or empty if its arguments say it all
 * @param deadLetterExchange for {@link #TO_EXCHANGE}, one entry
 * @param deadLetterKey for {@link #TO_EXCHANGE}, one entry if the key is replaced
 * @param parts the names of the queues and exchanges that stand on the broker for it
 */
public record ReplacedEntry(
        String name,
        String type,
        boolean durable,
        boolean autoDelete,
        boolean existing,
        int partitions,
        Map<String, JsonNode> arguments,
        String failures,
        List<ExchangeEntry> deadLetterExchange,
        List<String> deadLetterKey,
        List<String> parts) {
    public static final String KEY = "replaces";
    public static final String OWN_QUEUE = "deadLetterQueue";
    public static final String TO_EXCHANGE = "deadLetter";
    public static final String DROPPED = "dropPoison";

    static ObjectNode json(Replacement replacement) {
        Queue old = replacement.old();
        boolean ownQueue = old.equals(old.deadLetterQueue());
        Optional<Exchange> target =
                old.deadLetterExchange().filter(exchange -> !ownQueue && !ExchangeTypes.isUnknown(exchange));
        ObjectNode json = DocumentFormats.JSON.valueToTree(new ReplacedEntry(
                old.name(),
                old.type(),
                old.isDurable(),
                old.isAutoDelete(),
                old.isExisting(),
                old.partitions().size(),
                ArgumentTables.of(old.arguments()),
                ownQueue ? OWN_QUEUE : target.isPresent() ? TO_EXCHANGE : old.dropsPoison() ? DROPPED : "",
                target.map(ExchangeEntry::of).stream().toList(),
                target.flatMap(unused -> old.deadLetterKey()).stream().toList(),
                Stream.concat(
                                replacement.oldQueues().stream().map(Queue::name),
                                replacement.oldExchanges().stream().map(Exchange::name))
                        .sorted()
                        .toList()));
        FailurePolicy.describe(old, json);
        return json;
    }

    /** As {@link FlowEntries#layoutOf} words it. */
    public String layout() {
        return FlowEntries.layout(partitions);
    }
}
