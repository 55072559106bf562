package io.github.amqpcontract.migrate.steps;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.DelayNames;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What stands on the broker for a replaced queue, by one look at the management API. That can be more than its declaration
 * gives, because its retries and delays were free to change.
 *
 * @param queues all of the virtual host's, by name
 */
record OldParts(
        Replacement replacement, Map<String, JsonNode> queues, Set<String> exchanges, List<BrokerBinding> bindings) {
    static OldParts read(ManagementReader management, Replacement replacement)
            throws IOException, InterruptedException {
        return new OldParts(
                replacement,
                management.named("queues", Set.of(), name -> true),
                management.named("exchanges", Set.of(), name -> true).keySet(),
                BrokerBinding.read(management));
    }

    /** The old queue or its partitions. */
    List<Queue> consumed() {
        return standing(replacement.oldConsumed().stream().map(Queue::name));
    }

    /** The queues from which retries and delayed commands have yet to come. */
    List<Queue> waiting() {
        return standing(queues.keySet().stream().filter(this::isWaiting).sorted());
    }

    private boolean isWaiting(String name) {
        return (Names.isWaitQueueOf(replacement.old().name(), name) || isOfItsDelays(name))
                && replacement.topology().contractQueue(name).isEmpty();
    }

    private boolean isOfItsDelays(String name) {
        return DelayNames.isPartOf(DelayNames.prefix("", replacement.old().name()), name);
    }

    Optional<Queue> ownDeadLetterQueue() {
        return standing(replacement.oldDeadLetterQueue().map(Queue::name).stream()).stream()
                .findFirst();
    }

    /** The contract's queues that the old queue's dead letters went to, and that stay. */
    List<Queue> sharedDeadLetterQueues() {
        String exchange = deadLetterExchange(replacement.old());
        return standing(bindings.stream()
                .filter(binding -> binding.toQueue() && binding.source().equals(exchange))
                .flatMap(binding -> replacement.topology().contractQueue(binding.destination()).stream())
                .filter(queue -> !queue.isStream())
                .map(Queue::name)
                .distinct());
    }

    /** The exchanges that go with the old queue, among them the records of its own taking over from an earlier one. */
    List<String> ownExchanges() {
        Set<String> declared =
                replacement.oldExchanges().stream().map(Exchange::name).collect(Collectors.toSet());
        return exchanges.stream()
                .filter(name -> declared.contains(name)
                        || isOfItsDelays(name)
                        || name.startsWith(Replacement.prefixOf(replacement.old())))
                .sorted()
                .toList();
    }

    /** The bindings by which messages come to the old queue from exchanges that stay. */
    List<BrokerBinding> entrances() {
        List<String> own = ownExchanges();
        Set<String> targets = consumed().stream().map(Queue::name).collect(Collectors.toSet());
        BindingEnd chooser = BindingEnd.of(replacement.old());
        return bindings.stream()
                .filter(binding ->
                        chooser.isEndOf(binding) || (binding.toQueue() && targets.contains(binding.destination())))
                .filter(binding -> !own.contains(binding.source()))
                .filter(binding -> !binding.source().startsWith(Replacement.prefixOf(replacement.queue())))
                .toList();
    }

    /** The bindings by which others listen to the old queue's own dead-letter exchange. */
    List<BrokerBinding> deadLetterListeners() {
        String exchange = deadLetterExchange(replacement.old());
        return bindings.stream()
                .filter(binding ->
                        binding.source().equals(exchange) && ownExchanges().contains(exchange))
                .filter(binding -> !isToItsDeadLetterQueue(binding))
                .toList();
    }

    /** Who else sends dead letters through the old queue's own dead-letter exchange, or to its dead-letter queue. */
    List<String> otherDeadLetterSenders() {
        String exchange = deadLetterExchange(replacement.old());
        if (!ownExchanges().contains(exchange)) {
            return List.of();
        }
        BindingEnd own = new BindingEnd(false, exchange);
        return Stream.concat(
                        othersWith(Arguments.DEAD_LETTER_EXCHANGE, exchange).map(name -> "queue \"" + name + "\""),
                        bindings.stream()
                                .filter(binding -> own.isEndOf(binding) || isToItsDeadLetterQueue(binding))
                                .filter(binding -> !binding.source().equals(exchange))
                                .map(binding -> "exchange \"" + binding.source() + "\""))
                .toList();
    }

    /** The queues of others that dead-letter to the old queue by its name. */
    List<String> otherSendersByName() {
        return othersWith(Arguments.DEAD_LETTER_KEY, replacement.old().name())
                .filter(name -> "".equals(argument(name, Arguments.DEAD_LETTER_EXCHANGE)))
                .toList();
    }

    private Stream<String> othersWith(String argument, String value) {
        return queues.keySet().stream()
                .filter(name -> value.equals(argument(name, argument)) && !isWaiting(name))
                .filter(name ->
                        replacement.oldConsumed().stream().map(Queue::name).noneMatch(name::equals))
                .sorted();
    }

    private boolean isToItsDeadLetterQueue(BrokerBinding binding) {
        return replacement
                .oldDeadLetterQueue()
                .filter(queue -> BindingEnd.of(queue).isEndOf(binding))
                .isPresent();
    }

    /** With unacked messages and those on their way to being dead-lettered, but some seconds old. */
    long messagesIn(List<Queue> some) {
        return some.stream()
                .flatMap(queue -> Stream.ofNullable(queues.get(queue.name())))
                .mapToLong(listed -> listed.path("messages").asLong())
                .sum();
    }

    static String deadLetterExchange(Queue queue) {
        return queue.deadLetterExchange().map(Exchange::name).orElse("");
    }

    private JsonNode listed(String queue) {
        return Objects.requireNonNull(queues.get(queue));
    }

    private Object argument(String queue, String name) {
        JsonNode value = listed(queue).path("arguments").path(name);
        return value.isTextual() ? value.asText() : value;
    }

    /** With the types that they have there. */
    List<Queue> standing(Stream<String> names) {
        return names.filter(queues::containsKey)
                .map(name -> listed(name).path("type").asText().equals(QueueTypes.CLASSIC)
                        ? Queue.classic(name)
                        : Queue.quorum(name))
                .toList();
    }
}
