package io.github.amqpcontract.wire;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The exchanges and queues in which one route's delayed messages wait. Their names and arguments are a stored format.
 *
 * <p>A delay is a binary number of ticks, with a header for each bit that is set. Each level is a headers exchange and a
 * queue whose TTL is that bit's time. A message waits in the queue if it has the header, and either way goes on to the level
 * below. All messages in a queue wait equally long, so none is held up by a later one. Routes on one exchange share their
 * levels.
 *
 * @param prefix how the names begin
 * @param count how many levels the route needs
 */
public record DelayLevels(Route<?> route, String prefix, int count) {
    public static final Duration LONGEST = Duration.ofDays(366);

    private static final long TICK_MILLIS = 250;

    /** Empty unless the route is delayable, within the limits. */
    public static Optional<DelayLevels> of(Route<?> route) {
        String exchange = route.exchange().name();
        // The broker reserves names that begin with "amq.".
        String prefix = exchange.isEmpty()
                ? route.routingKey() + ".queue-delay-"
                : exchange.replaceFirst("^amq\\.", "amq-") + ".delay-";
        return route.longestDelay()
                .filter(DelayLevels::isLongest)
                .map(longest -> new DelayLevels(route, prefix, Long.SIZE - Long.numberOfLeadingZeros(ticks(longest))));
    }

    public static boolean isLongest(Duration longest) {
        return longest.compareTo(Duration.ofSeconds(1)) >= 0 && longest.compareTo(LONGEST) <= 0;
    }

    /** Rounded up, so that no message is early. */
    private static long ticks(Duration delay) {
        long tick = TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
        return (delay.toNanos() + tick - 1) / tick;
    }

    /** Addresses a message to the top level, with the headers that choose its way down. The delay is positive. */
    public void address(Encoded.Builder message, String routingKey, Duration delay, Instant due) {
        message.to(entrance(), routingKey)
                .header(DelayHeaders.EXCHANGE, route.exchange().name())
                .header(DelayHeaders.DUE, due.toEpochMilli());
        for (long bits = ticks(delay); bits != 0; bits &= bits - 1) {
            message.header(header(Long.numberOfTrailingZeros(bits)), true);
        }
    }

    /** The exchange that a delayed message is published to. */
    public String entrance() {
        return name(count - 1);
    }

    /** The exchange below the lowest level. */
    public Exchange due() {
        return Exchange.fanout(prefix + "due");
    }

    /** From the lowest level up. */
    public List<Queue> waitingQueues() {
        return IntStream.range(0, count).mapToObj(this::queue).toList();
    }

    public Stream<Exchange> exchanges() {
        return Stream.concat(Stream.of(due()), IntStream.range(0, count).mapToObj(this::exchange));
    }

    public Stream<Queue> queues() {
        return Stream.concat(Stream.of(discard()), waitingQueues().stream());
    }

    public Stream<Binding> bindings() {
        Binding onward = route instanceof Command<?> command && ExchangeTypes.isDefault(route.exchange())
                ? Binding.of(due(), command.queue(), "")
                : Binding.between(due(), route.exchange(), "");
        return Stream.concat(
                Stream.of(onward, Binding.of(due(), discard(), "")),
                IntStream.range(0, count)
                        .mapToObj(level -> Binding.of(exchange(level), queue(level), "")
                                .argument("x-match", "all-with-x")
                                .argument(header(level), true)));
    }

    /** It takes every message and keeps none. Without it, unroutable messages would stop their level for all others. */
    private Queue discard() {
        return Queue.quorum(prefix + "discard")
                .argument(Arguments.QUEUE_TYPE, QueueTypes.QUORUM)
                .maxLength(0)
                .dropHead();
    }

    private Exchange exchange(int level) {
        return Exchange.headers(name(level)).argument(Arguments.ALTERNATE_EXCHANGE, below(level));
    }

    /** At a delivery limit, a message that someone looks at would go on early. */
    private Queue queue(int level) {
        return BrokerQueues.declared(
                Queue.quorum(name(level))
                        .argument(Arguments.MESSAGE_TTL, TICK_MILLIS << level)
                        .argument(Arguments.DEAD_LETTER_EXCHANGE, below(level))
                        .deliveryLimit(Integer.MAX_VALUE),
                false);
    }

    private String below(int level) {
        return level == 0 ? due().name() : name(level - 1);
    }

    private String name(int level) {
        return prefix + (TICK_MILLIS << level) + "ms";
    }

    private static String header(int level) {
        return DelayHeaders.PREFIX + (TICK_MILLIS << level) + "ms";
    }
}
