package io.github.amqpcontract;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.check.BrokerLayout;
import io.github.amqpcontract.check.CheckedContract;
import io.github.amqpcontract.check.ContractParts;
import io.github.amqpcontract.routing.SealedCases;
import io.github.amqpcontract.wire.DelayLevels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A contract that passed its check: its parts, and all that is declared on the broker for them. Immutable. */
public final class Topology {
    private final CheckedContract checked;
    private final boolean springAmqp;
    private final List<Exchange> exchanges;
    private final List<Queue> queues;
    private final List<Binding> bindings;
    private final List<Route<?>> routes;
    private final List<Source<?>> sources;
    private final List<Rpc<?, ?, ?>> rpcs;
    private final Map<String, Queue> givenQueues;

    /** For each replaced queue on the broker, the name of the contract's queue that takes over from it. */
    private final Map<String, String> successors = new HashMap<>();

    Topology(CheckedContract checked, boolean springAmqp) {
        ContractParts parts = checked.parts();
        BrokerLayout layout = BrokerLayout.of(checked, Queue::waitDelays);
        this.checked = checked;
        this.springAmqp = springAmqp;
        this.exchanges = layout.exchanges();
        this.queues = layout.queues();
        this.bindings = layout.bindings();
        this.routes = parts.routes();
        this.sources = parts.sources();
        this.rpcs = parts.rpcs();
        this.givenQueues = new HashMap<>();
        for (Queue queue : parts.queues()) {
            givenQueues.put(queue.name(), queue);
            queue.partitions().forEach(partition -> givenQueues.put(partition.name(), queue));
            queue.replaced().ifPresent(old -> {
                successors.put(old.name(), queue.name());
                old.partitions().forEach(partition -> successors.put(partition.name(), queue.name()));
            });
        }
    }

    /** Whether its contract says {@link Contract#compatibleWithTypeScript()}. */
    public boolean isCompatibleWithTypeScript() {
        return checked.typeScript();
    }

    /** Whether its contract says {@link Contract#compatibleWithSpringAmqp()}. */
    public boolean isCompatibleWithSpringAmqp() {
        return springAmqp;
    }

    public List<Exchange> exchanges() {
        return exchanges;
    }

    /**
     * Every queue, dead-letter and wait queues included, each with all the arguments that the broker is told. A queue that
     * another {@linkplain Queue#replaces replaces} is not among them.
     */
    public List<Queue> queues() {
        return queues;
    }

    public List<Binding> bindings() {
        return bindings;
    }

    /** The events and commands, and the {@link Rpc#requests() requests} of each RPC. */
    public List<Route<?>> routes() {
        return routes;
    }

    /** The subscriptions and commands, and the {@link Rpc#requests() requests} of each RPC. */
    public List<Source<?>> sources() {
        return sources;
    }

    public List<Rpc<?, ?, ?>> rpcs() {
        return rpcs;
    }

    /** The workflows among its parts. */
    public List<StateMachine> workflows() {
        return checked.parts().workflows();
    }

    /** The field that holds a part, such as {@code Orders.BILL}, if one does. */
    public Optional<String> fieldName(Part part) {
        return Optional.ofNullable(checked.parts().fieldName(part));
    }

    /** The declarations that can lose or misread messages, or that a newer RabbitMQ refuses. */
    public List<Problem> warnings() {
        return checked.warnings();
    }

    /** The queues in which this queue's dead letters end. */
    public List<Queue> deadLetterQueues(Queue queue) {
        Queue given = queue == null ? null : givenQueues.get(queue.name());
        return given == null ? List.of() : checked.deadLetterQueues(given);
    }

    /**
     * The source that a message on this queue belongs to, by the exchange and key that it was first published with. A queue's
     * only source gets all that the contract's bindings bring, and everything on an existing queue. Empty if no source, or
     * more than one, matches. A {@linkplain Queue#replaces replaced} queue has the sources of its successor.
     */
    public Optional<Source<?>> sourceOf(String queue, Encoded message) {
        Queue given = givenQueues.get(queue);
        return message == null
                ? Optional.empty()
                : checked.matcher()
                        .sourceOf(given == null ? successors.getOrDefault(queue, queue) : given.name(), message);
    }

    /** The other routes that a subscription of a sealed type receives, because their types are cases of its own. */
    public List<Route<?>> casesOf(Source<?> source) {
        return checked.cases(source).map(SealedCases::routes).orElse(List.of());
    }

    /**
     * The schema that decodes a source's messages. That is its own, unless it {@linkplain #casesOf receives cases} of its
     * type: each message is then decoded by the schema of the route whose key it carries.
     */
    @SuppressWarnings("unchecked") // a case's type is a subtype of the source's
    public <T> Schema<T> schemaOf(Source<T> source) {
        Schema<T> own = readerOf(source == null ? null : source.schema());
        return checked.cases(source)
                .map(cases -> own.decodedBy(
                        cases.routes().stream().<Schema<?>>map(Route::schema).toList(),
                        message -> cases.schemaOf(message).map(chosen -> (Schema<? extends T>) readerOf(chosen))))
                .orElse(own);
    }

    /** The schema as this contract reads it: {@link Schema#lenient()} beside Spring AMQP, and otherwise as it is. */
    public <T> Schema<T> readerOf(@Nullable Schema<T> schema) {
        Schema<T> given = Schema.orMissing(schema);
        return springAmqp ? given.lenient() : given;
    }

    /** The exchanges that the contract itself has, without those that its partitions and delays add. */
    public List<Exchange> contractExchanges() {
        return checked.parts().exchanges();
    }

    /**
     * The queues as the contract gives them, per-instance and partitioned ones among them. Partitions and the queues in which
     * retries and delayed messages wait are only in {@link #queues()}.
     */
    public List<Queue> contractQueues() {
        return checked.parts().queues();
    }

    /** The bindings among the {@link #contractExchanges()} and the {@link #contractQueues()}. */
    public List<Binding> contractBindings() {
        return checked.parts().bindings();
    }

    /** The contract's queue that has this name, or has a partition of this name. */
    public Optional<Queue> contractQueue(String name) {
        return Optional.ofNullable(givenQueues.get(name));
    }

    /**
     * The queues that can hold a route's delayed messages: its levels from the lowest up, then its own due queue, and last
     * the queue for stranded messages. Routes on one exchange share all but the due queue.
     */
    public List<Queue> delayQueues(Route<?> route) {
        return Optional.<Route<?>>ofNullable(route).flatMap(DelayLevels::of).stream()
                .flatMap(levels -> Stream.concat(
                        levels.waitingQueues().stream(), Stream.of(levels.dueQueue(), levels.strandedQueue())))
                .toList();
    }

    /** Whether a publish that reaches no queue is Ok: the route says so, or it goes only to per-instance queues. */
    public boolean allowsUnrouted(Route<?> route) {
        return route != null && checked.allowsUnrouted(route);
    }
}
