package io.github.amqpcontract;

import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.QueueTypes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A queue or stream, with what happens to the messages that fail on it. Durable unless it says otherwise. Immutable.
 *
 * <p>A consumed queue needs one of {@link #deadLetterQueue()}, {@link #deadLetter(Exchange)} and {@link #dropPoison()}.
 * The broker refuses to change the arguments of a queue that exists; only {@link #retry} can change freely. For any other
 * change, declare a queue that {@link #replaces} it.
 */
public final class Queue implements Part {
    private static final Queue MISSING = of("", QueueTypes.MISSING);

    private record Shape(
            String name, String type, boolean durable, boolean autoDelete, boolean existing, Layout layout) {}

    /** How many queues on the broker this one stands for. Only a partitioned queue has a count. */
    private record Layout(Kind kind, int count) {
        static final Layout SINGLE = new Layout(Kind.SINGLE, 0);
    }

    private enum Kind {
        SINGLE,
        PARTITIONED,
        PARTITION,
        PER_INSTANCE
    }

    /** Where failed messages go: to an exchange (ours if {@code ownQueue}), nowhere on purpose, or undecided. */
    private record Failures(
            @Nullable Exchange exchange, @Nullable String key, boolean ownQueue, boolean drop) {
        static final Failures UNDECIDED = new Failures(null, null, false, false);
    }

    private final Shape shape;
    private final Map<String, Object> arguments;
    private final Retry retry;
    private final Failures failures;
    private final @Nullable Queue replaced;

    private Queue(
            Shape shape, Map<String, Object> arguments, Retry retry, Failures failures, @Nullable Queue replaced) {
        this.replaced = replaced;
        this.shape = shape;
        this.arguments = arguments;
        this.retry = retry;
        this.failures = failures;
    }

    /** A replicated queue: the safe choice. */
    public static Queue quorum(String name) {
        return of(name, QueueTypes.QUORUM);
    }

    /** A queue on one node. It alone can be transient or have {@link #maxPriority priorities}. */
    public static Queue classic(String name) {
        return of(name, QueueTypes.CLASSIC);
    }

    /** A log that reading does not empty. Bound its size with {@link #maxAge} or {@link #maxLengthBytes}. */
    public static Queue stream(String name) {
        return of(name, QueueTypes.STREAM);
    }

    /**
     * A queue that each worker has for itself, so that every worker gets every message. It goes when its worker does, and
     * what is published while a worker is disconnected is missed. Its retries wait in the worker. A message that fails for
     * good is dropped, unless it says {@link #deadLetterQueue()}.
     */
    public static Queue perInstance(String name) {
        Shape own = new Shape(
                Objects.toString(name, ""), QueueTypes.CLASSIC, true, false, false, new Layout(Kind.PER_INSTANCE, 0));
        return new Queue(own, Map.of(), Retry.none(), Failures.UNDECIDED, null).dropPoison();
    }

    private static Queue of(@Nullable String name, String type) {
        return new Queue(
                new Shape(Objects.toString(name, ""), type, true, false, false, Layout.SINGLE),
                Map.of(),
                Retry.none(),
                Failures.UNDECIDED,
                null);
    }

    static Queue orMissing(@Nullable Queue queue) {
        return queue == null ? MISSING : queue;
    }

    /** Whether it survives a broker restart. Default true; only a classic queue can say false. */
    public Queue durable(boolean durable) {
        return new Queue(
                new Shape(name(), type(), durable, isAutoDelete(), isExisting(), shape.layout),
                arguments,
                retry,
                failures,
                replaced);
    }

    /** The broker deletes it, with its messages, when its last consumer goes. Classic queues only. */
    public Queue autoDelete() {
        return new Queue(
                new Shape(name(), type(), shape.durable, true, isExisting(), shape.layout),
                arguments,
                retry,
                failures,
                replaced);
    }

    /**
     * Someone else declares this queue. We check that it is there and never declare it, so its arguments on the broker
     * may be anything, and those given here only describe it. Its bindings, wait queues and dead-letter queue are still
     * ours to declare.
     */
    public Queue existing() {
        return new Queue(
                new Shape(name(), type(), shape.durable, isAutoDelete(), true, shape.layout),
                arguments,
                retry,
                failures,
                replaced);
    }

    /**
     * Splits a quorum queue into this many, a power of two up to 64, with one dead-letter queue for all. Its routes say
     * {@code partitionedBy}. Messages with equal keys are handled in order, and the partitions spread over the running
     * workers. For another count, declare a queue that {@link #replaces} this one.
     */
    public Queue partitions(int count) {
        Shape split = new Shape(
                name(),
                type(),
                shape.durable,
                isAutoDelete(),
                isExisting(),
                new Layout(isPerInstance() ? Kind.PER_INSTANCE : Kind.PARTITIONED, count));
        return new Queue(split, arguments, retry, failures, replaced);
    }

    /** Passes any argument to the broker. */
    public Queue argument(String name, Object value) {
        return new Queue(shape, Arguments.with(arguments, name, value), retry, failures, replaced);
    }

    /** A message that waits longer than this is dead-lettered. */
    public Queue messageTtl(Duration ttl) {
        return argument(Arguments.MESSAGE_TTL, Arguments.millis(ttl));
    }

    /** The broker deletes the queue, and discards its messages, once it has been unused for this long. */
    public Queue expires(Duration unused) {
        return argument(Arguments.EXPIRES, Arguments.millis(unused));
    }

    /**
     * The most messages that may wait. When full, a quorum queue with dead letters {@link #rejectPublish() refuses new
     * ones} and any other {@link #dropHead() pushes out its oldest}, unless told otherwise.
     */
    public Queue maxLength(long messages) {
        return argument(Arguments.MAX_LENGTH, messages);
    }

    /** As {@link #maxLength}, in body bytes. On a stream, its retention by size. */
    public Queue maxLengthBytes(long bytes) {
        return argument(Arguments.MAX_LENGTH_BYTES, bytes);
    }

    /** When full, the oldest message is dead-lettered. A quorum queue then dead-letters at most once. */
    public Queue dropHead() {
        return argument(Arguments.OVERFLOW, Arguments.DROP_HEAD);
    }

    /** When full, a publish fails as {@code NACKED}. */
    public Queue rejectPublish() {
        return argument(Arguments.OVERFLOW, Arguments.REJECT_PUBLISH);
    }

    /** The highest message priority, from 1 to 255. Classic queues only. */
    public Queue maxPriority(int priority) {
        return argument(Arguments.MAX_PRIORITY, priority);
    }

    /** One worker gets all messages while the others stand by. */
    public Queue singleActiveConsumer() {
        return argument(Arguments.SINGLE_ACTIVE_CONSUMER, true);
    }

    /**
     * How often a quorum queue takes a message back from a lost worker before it dead-letters it. Default 10,000, and -1
     * for no limit. It is only a backstop, since a worker itself dead-letters a message that keeps killing workers. Retries
     * do not count. A policy can lower the limit, and cannot raise it.
     */
    public Queue deliveryLimit(int redeliveries) {
        return argument(Arguments.DELIVERY_LIMIT, redeliveries);
    }

    /** A stream's retention by age, in whole seconds. */
    public Queue maxAge(Duration age) {
        long millis = Arguments.millis(age);
        return argument(Arguments.MAX_AGE, millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms");
    }

    /** What follows a retryable failure. Default {@link Retry#none()}. */
    public Queue retry(Retry retry) {
        return new Queue(shape, arguments, retry == null ? Retry.MISSING : retry, failures, replaced);
    }

    /** Failed messages go to {@code <name>.dlq}, through the fanout exchange {@code <name>.dlx}. Declares both. */
    public Queue deadLetterQueue() {
        return failures(new Failures(null, null, true, false));
    }

    /** Failed messages go to this exchange under their first routing key. */
    public Queue deadLetter(Exchange exchange) {
        return failures(new Failures(Exchange.orMissing(exchange), null, false, false));
    }

    /** Failed messages go to this exchange under this key. */
    public Queue deadLetter(Exchange exchange, String routingKey) {
        return failures(new Failures(Exchange.orMissing(exchange), routingKey, false, false));
    }

    /** Failed messages are discarded, and that is meant. */
    public Queue dropPoison() {
        return failures(new Failures(null, null, false, true));
    }

    /**
     * This queue takes over from one with another name, and may differ from it in anything. Give the old queue as it was
     * declared. Workers and publishers go on using the old queue until {@code cli migrate} switches them over, and use this
     * one at once on a broker that lacks the old one. When {@code migrate} has deleted the old queue, this call can go.
     */
    public Queue replaces(Queue old) {
        return new Queue(shape, arguments, retry, failures, orMissing(old));
    }

    private Queue failures(Failures next) {
        return new Queue(shape, arguments, retry, next, replaced);
    }

    public String name() {
        return shape.name;
    }

    /** {@code quorum}, {@code classic} or {@code stream}. */
    public String type() {
        return shape.type;
    }

    public boolean isStream() {
        return type().equals(QueueTypes.STREAM);
    }

    public boolean isDurable() {
        return shape.durable && !isPerInstance();
    }

    public boolean isAutoDelete() {
        return shape.autoDelete;
    }

    /** Whether it says {@link #existing()}. */
    public boolean isExisting() {
        return shape.existing;
    }

    /** Whether it is made by {@link #perInstance}. */
    public boolean isPerInstance() {
        return shape.layout.kind == Kind.PER_INSTANCE;
    }

    /** The queues that stand for it on the broker, if it says {@link #partitions(int)}. Otherwise there are none. */
    public List<Queue> partitions() {
        if (shape.layout.kind != Kind.PARTITIONED || !Partitions.isCount(shape.layout.count)) {
            return List.of();
        }
        Failures shared =
                failures.ownQueue ? new Failures(deadLetterExchange().orElseThrow(), null, false, false) : failures;
        return IntStream.range(0, shape.layout.count)
                .mapToObj(index -> new Shape(
                        Partitions.queueName(name(), index), type(), true, false, false, new Layout(Kind.PARTITION, 0)))
                .map(partition -> new Queue(partition, arguments, retry, shared, null).singleActiveConsumer())
                .toList();
    }

    /** What {@link #partitions(int)} was given, whether or not that can work. */
    OptionalInt partitionCount() {
        return shape.layout.kind == Kind.PARTITIONED || shape.layout.count != 0
                ? OptionalInt.of(shape.layout.count)
                : OptionalInt.empty();
    }

    /** The arguments given so far. The queues of a {@link Topology} have all that the broker is told. */
    public Map<String, Object> arguments() {
        return arguments;
    }

    public Retry retry() {
        return retry;
    }

    /**
     * The exchange that takes its failed messages: yours, the one of {@link #deadLetterQueue()}, or the one that a raw
     * {@code x-dead-letter-exchange} argument names.
     */
    public Optional<Exchange> deadLetterExchange() {
        if (failures.ownQueue) {
            return Optional.of(Exchange.fanout(name() + ".dlx").durable(shape.durable));
        }
        return Optional.ofNullable(failures.exchange)
                .or(() -> rawDeadLetter(Arguments.DEAD_LETTER_EXCHANGE)
                        .map(name -> Exchange.ofType(name, ExchangeTypes.UNKNOWN)));
    }

    /** The key of its dead letters, unless they keep their own. */
    public Optional<String> deadLetterKey() {
        return Optional.ofNullable(failures.key).or(() -> rawDeadLetter(Arguments.DEAD_LETTER_KEY));
    }

    /** A raw argument counts only where no method has said what becomes of failed messages. */
    private Optional<String> rawDeadLetter(String argument) {
        return failures.equals(Failures.UNDECIDED)
                        && arguments.containsKey(Arguments.DEAD_LETTER_EXCHANGE)
                        && arguments.get(argument) instanceof String text
                ? Optional.of(text)
                : Optional.empty();
    }

    /** The queue that it {@link #replaces}. */
    public Optional<Queue> replaced() {
        return Optional.ofNullable(replaced);
    }

    public boolean dropsPoison() {
        return failures.drop;
    }

    /** The queues in which its retries wait, by rising delay. Streams, partitions and per-instance queues retry in the worker, and have none. */
    public List<String> waitQueueNames() {
        return waitDelays().stream()
                .map(delay -> Names.waitQueue(name(), delay))
                .toList();
    }

    List<Long> waitDelays() {
        return isStream() || shape.layout.kind != Kind.SINGLE ? List.of() : retry.distinctDelays();
    }

    /** The binding that {@link #deadLetterQueue()} stands for. */
    Optional<Binding> ownDeadLetterBinding() {
        return deadLetterExchange()
                .filter(unused -> failures.ownQueue)
                .map(dlx -> BrokerQueues.deadLetterBinding(name(), dlx));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Queue that
                && shape.equals(that.shape)
                && arguments.equals(that.arguments)
                && retry.equals(that.retry)
                && failures.equals(that.failures)
                && Objects.equals(replaced, that.replaced);
    }

    @Override
    public int hashCode() {
        return name().hashCode();
    }

    @Override
    public String toString() {
        return "queue \"" + name() + "\"";
    }
}
