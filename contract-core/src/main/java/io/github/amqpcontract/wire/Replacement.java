package io.github.amqpcontract.wire;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A queue of a contract, the queue that it replaces, and what stands on the broker for the old one. A {@link Topology} has only
 * the new queue, as it will be in the end.
 */
public record Replacement(Topology topology, Queue queue, Queue old) {
    /** The argument by which a consumer of the old queue says that it knows the new one. It holds the new one's name. */
    public static final String REPLACED_BY = "x-amqp-contract-replaced-by";

    public static List<Replacement> in(Topology topology) {
        return topology.contractQueues().stream()
                .flatMap(queue -> queue.replaced().map(old -> new Replacement(topology, queue, old)).stream())
                .toList();
    }

    /** The names by which a command can address the queue: its own, and that of the one that it replaces. */
    public static Stream<String> namesOf(Queue queue) {
        return Stream.concat(Stream.of(queue), queue.replaced().stream()).map(Queue::name);
    }

    /** How the names begin of all that records or carries out the queue's taking over from any other. */
    public static String prefixOf(Queue queue) {
        return queue.name() + ".replaces-";
    }

    public static String longestName(Queue queue, Queue old) {
        return prefixOf(queue) + old.name() + "." + MigrationStep.SWITCHED.label();
    }

    /** The name of something that serves this replacement. The ending has at most eight characters. */
    public String name(String ending) {
        return prefixOf(queue) + old.name() + "." + ending;
    }

    /** The exchange that exists once the step has been taken. */
    public Exchange record(MigrationStep step) {
        return Exchange.fanout(name(step.label())).internal();
    }

    /**
     * The step, given which exchanges and queues the broker has. With no record and no old queue it is {@code RETIRED}, since
     * there is nothing to replace.
     */
    public MigrationStep step(Predicate<String> hasExchange, Predicate<String> hasQueue) {
        MigrationStep last = MigrationStep.WAITING;
        for (MigrationStep step : MigrationStep.values()) {
            last = hasExchange.test(record(step).name()) ? step : last;
        }
        return last == MigrationStep.WAITING
                        && oldConsumed().stream().map(Queue::name).noneMatch(hasQueue)
                ? MigrationStep.RETIRED
                : last;
    }

    /** Whether messages can reach the old queue by its name, so that no binding shows whether it is still in use. */
    public boolean isAddressedDirectly() {
        return old.isExisting() || !directCommands().isEmpty();
    }

    /** The commands and RPCs' requests that go straight to the queue. */
    public List<Command<?>> directCommands() {
        return topology.sources().stream()
                .filter(source ->
                        source instanceof Command<?> && source.bindings().isEmpty())
                .filter(source -> source.queue().equals(queue))
                .<Command<?>>map(source -> (Command<?>) source)
                .toList();
    }

    /** The contract's bindings of the new queue, as the broker gets them. */
    public List<Binding> entrances() {
        return entrancesOf(queue);
    }

    /** The same bindings, to the old queue. */
    public List<Binding> oldEntrances() {
        return entrancesOf(old);
    }

    private List<Binding> entrancesOf(Queue target) {
        return topology.contractBindings().stream()
                .filter(binding -> binding.toQueue().filter(queue::equals).isPresent())
                .map(binding -> Partitions.leadingTo(target, binding))
                .toList();
    }

    /** The old queue or its partitions, as they are declared. */
    public List<Queue> oldConsumed() {
        return BrokerQueues.standingFor(old).stream().map(this::declared).toList();
    }

    /** The queues from which messages come to the old queue in time: its wait queues, and its direct commands' delays. */
    public List<Queue> oldWaiting() {
        List<Long> delays =
                old.waitQueueNames().stream().map(Names::waitQueueMillis).toList();
        return notTheContracts(
                Stream.concat(
                        BrokerQueues.waitQueues(old, delays, topology.isCompatibleWithTypeScript()),
                        oldDelays().flatMap(levels -> levels.queues(false))),
                topology.queues());
    }

    /** The old queue's own dead-letter queue, unless the contract goes on using it. */
    public Optional<Queue> oldDeadLetterQueue() {
        return oldDeadLetterBinding()
                .flatMap(Binding::toQueue)
                .filter(letters -> topology.contractQueue(letters.name()).isEmpty())
                .map(this::declared);
    }

    /** All the queues that go with the old one. */
    public List<Queue> oldQueues() {
        return Stream.of(oldDeadLetterQueue().stream(), oldConsumed().stream(), oldWaiting().stream())
                .flatMap(some -> some)
                .toList();
    }

    /** All the exchanges that go with the old queue. */
    public List<Exchange> oldExchanges() {
        return notTheContracts(
                Stream.of(
                                oldDeadLetterBinding().map(Binding::exchange).stream(),
                                Partitions.exchanges(old),
                                oldDelays().flatMap(DelayLevels::exchanges))
                        .flatMap(some -> some),
                topology.exchanges());
    }

    /** The bindings among the {@link #oldExchanges()} and the {@link #oldQueues()}. */
    public List<Binding> oldBindings() {
        return Stream.of(
                        oldDeadLetterBinding().stream(),
                        Partitions.bindings(old),
                        oldDelays().flatMap(levels -> levels.bindings(false)))
                .flatMap(some -> some)
                .distinct()
                .toList();
    }

    private Optional<Binding> oldDeadLetterBinding() {
        return old.deadLetterExchange()
                .filter(unused -> old.equals(old.deadLetterQueue()))
                .map(exchange -> BrokerQueues.deadLetterBinding(old.name(), exchange));
    }

    private Stream<DelayLevels> oldDelays() {
        return directCommands().stream()
                .flatMap(command -> command.longestDelay().stream())
                .flatMap(longest ->
                        DelayLevels.of(Command.of(old, Schema.bytes()).delayable(longest)).stream());
    }

    private Queue declared(Queue given) {
        return BrokerQueues.declared(given, topology.isCompatibleWithTypeScript());
    }

    /** Exchanges and queues describe themselves by kind and name. */
    private static <P> List<P> notTheContracts(Stream<P> some, List<P> contracts) {
        List<String> taken = contracts.stream().map(String::valueOf).toList();
        return some.filter(part -> !taken.contains(String.valueOf(part)))
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return queue + " replaces " + old;
    }
}
