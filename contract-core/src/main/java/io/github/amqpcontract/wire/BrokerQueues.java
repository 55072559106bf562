package io.github.amqpcontract.wire;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import java.util.List;
import java.util.stream.Stream;

/**
 * The arguments that queues have on the broker. The broker refuses to change them on a queue that exists, so
 * {@link AcceptedQueues} must list whatever this class yielded for a declaration in an earlier release.
 */
public final class BrokerQueues {
    /** The delivery limit of a queue that states none. Ordinary life never reaches it, and the worker finds killers itself. */
    public static final int BACKSTOP = 10_000;

    /** What earlier releases gave such a queue, which is also RabbitMQ 4's default. */
    public static final int EARLIER_LIMIT = 20;

    /** -1 means "unlimited" on RabbitMQ 4 but "drop at once" on 3.10. */
    private static final int NO_DELIVERY_LIMIT = Integer.MAX_VALUE;

    private BrokerQueues() {}

    public static Queue declared(Queue queue, boolean typeScript) {
        Queue declared = queue.argument(Arguments.QUEUE_TYPE, queue.type());
        if (queue.isStream() || queue.isExisting()) {
            return declared;
        }
        if (queue.deadLetterExchange().isPresent()) {
            declared = declared.argument(
                    Arguments.DEAD_LETTER_EXCHANGE,
                    queue.deadLetterExchange().get().name());
        }
        if (queue.deadLetterKey().isPresent()) {
            declared = declared.argument(
                    Arguments.DEAD_LETTER_KEY, queue.deadLetterKey().get());
        }
        return QueueTypes.isQuorum(queue) && !typeScript ? protect(declared) : declared;
    }

    private static Queue protect(Queue queue) {
        boolean deadLetters = queue.arguments().containsKey(Arguments.DEAD_LETTER_EXCHANGE);
        // With nowhere to go, a message at the limit is dropped: by browsing a dead-letter queue, for one.
        Queue limited = unlessSet(
                queue, Arguments.DELIVERY_LIMIT, deadLetters || queue.dropsPoison() ? BACKSTOP : NO_DELIVERY_LIMIT);
        return deadLetters && !Arguments.DROP_HEAD.equals(queue.arguments().get(Arguments.OVERFLOW))
                ? atLeastOnce(limited)
                : limited;
    }

    /** The strategy does nothing without reject-publish. */
    private static Queue atLeastOnce(Queue queue) {
        return unlessSet(queue.rejectPublish(), Arguments.DEAD_LETTER_STRATEGY, Arguments.AT_LEAST_ONCE);
    }

    private static Queue unlessSet(Queue queue, String name, Object value) {
        return queue.arguments().containsKey(name) ? queue : queue.argument(name, value);
    }

    public static Stream<Queue> waitQueues(Queue queue, List<Long> delays, boolean typeScript) {
        return delays.stream().map(delay -> {
            String name = Names.waitQueue(queue.name(), delay);
            boolean quorum = typeScript ? QueueTypes.isQuorum(queue) : queue.isDurable();
            // Ours leave room for jitter even when it is off, so that the name alone fixes the arguments.
            long ttl = typeScript && !queue.retry().hasJitter() ? delay : (3 * delay + 1) / 2;
            Queue wait = quorum ? Queue.quorum(name) : Queue.classic(name).durable(queue.isDurable());
            wait = wait.argument(Arguments.QUEUE_TYPE, wait.type())
                    .argument(Arguments.DEAD_LETTER_EXCHANGE, "")
                    .argument(Arguments.DEAD_LETTER_KEY, queue.name())
                    .argument(Arguments.MESSAGE_TTL, ttl);
            return quorum && !typeScript ? atLeastOnce(wait) : wait;
        });
    }

    /** What {@link Queue#deadLetterQueue()} stands for, on the queue of this name. */
    public static Binding deadLetterBinding(String queue, Exchange deadLetterExchange) {
        String name = queue + ".dlq";
        return Binding.of(
                deadLetterExchange,
                deadLetterExchange.isDurable()
                        ? Queue.quorum(name)
                        : Queue.classic(name).durable(false),
                "");
    }

    /** The lasting queues that stand for one of the contract's: itself, its partitions, or none. */
    public static List<Queue> standingFor(Queue queue) {
        List<Queue> partitions = queue.partitions();
        return queue.isPerInstance() || !partitions.isEmpty() ? partitions : List.of(queue);
    }
}
