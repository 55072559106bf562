package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.topology.ExchangeEntry;
import io.github.amqpcontract.tools.topology.QueueEntry;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What AsyncAPI has no words for, kept in the document under {@link #KEY}: all that is declared on the broker, and who
 * receives each route. Users store it, so a field is never renamed or removed, and a new one must be optional to read.
 * A change that older releases would misread raises {@link #FORMAT_VERSION}.
 */
public record Manifest(
        int formatVersion,
        List<ExchangeEntry> exchanges,
        List<QueueEntry> queues,
        List<BindingEntry> bindings,
        List<RouteEntry> routes) {
    public static final String KEY = "x-amqp-contract";
    public static final int FORMAT_VERSION = 1;

    /** Lists the queues whose contract states the delivery limit that earlier releases exported as their default. */
    public static final String STATED_LIMITS = "statedDeliveryLimits";

    /** For each workflow, the name of the message that describes its stored states. */
    public static final String WORKFLOWS = "workflows";

    /**
     * An event, command or RPC.
     *
     * @param id its name in the document, which is not on the wire
     * @param exchange for a command, the one that its queue is bound to; empty for an RPC
     * @param pattern the routing key with {@code *} for each placeholder; for an RPC, its queue
     * @param keyFrom where in the message each placeholder comes from
     * @param message its name among the document's messages
     * @param replies for an RPC, the names of the messages by error code, and the reply's under {@link #REPLY}
     */
    public record RouteEntry(
            String id,
            String kind,
            String exchange,
            String pattern,
            List<String> keyFrom,
            String message,
            Map<String, String> replies,
            List<Receiver> receivers) {
        /** No error code is blank. */
        public static final String REPLY = "";

        /** The same route, if its queues had these names. */
        public RouteEntry withQueues(UnaryOperator<String> names) {
            return new RouteEntry(
                    id,
                    kind,
                    exchange,
                    exchange.isEmpty() ? names.apply(pattern) : pattern,
                    keyFrom,
                    message,
                    replies,
                    receivers.stream()
                            .map(receiver -> new Receiver(names.apply(receiver.queue()), receiver.bindings()))
                            .toList());
        }

        @JsonIgnore
        public boolean isRpc() {
            return kind.equals("rpc");
        }
    }

    /** A queue that is consumed for a route, with the bindings that lead to it. */
    public record Receiver(String queue, List<BindingEntry> bindings) {}
}
