package io.github.amqpcontract.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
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
 * <p>The broker holds a dead letter that no queue takes, and stops its queue once it holds 32. So below the levels each
 * route has a due queue of its own, which passes messages on at once. The levels then always have somewhere to go, and what
 * is held stops only its own route.
 *
 * @param prefix how the names begin
 * @param count how many levels the route needs
 */
public record DelayLevels(Route<?> route, String prefix, int count) {
    public static final Duration LONGEST = Duration.ofDays(366);

    private static final long TICK_MILLIS = 250;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^{}]+}");

    /** Empty unless the route is delayable, within the limits. */
    public static Optional<DelayLevels> of(Route<?> route) {
        return route.longestDelay()
                .filter(DelayLevels::isLongest)
                .map(longest -> new DelayLevels(
                        route,
                        DelayNames.prefix(route.exchange().name(), route.routingKey()),
                        Long.SIZE - Long.numberOfLeadingZeros(ticks(longest))));
    }

    public static boolean isLongest(Duration longest) {
        return longest.compareTo(Duration.ofSeconds(1)) >= 0 && longest.compareTo(LONGEST) <= 0;
    }

    /** Rounded up, so that no message is early. */
    private static long ticks(Duration delay) {
        long tick = TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
        return (delay.toNanos() + tick - 1) / tick;
    }

    /** Addresses a message to the entrance, with the headers that choose its way down. The delay is positive. */
    public void address(Encoded.Builder message, String routingKey, Duration delay, Instant due) {
        message.header(DelayHeaders.EXCHANGE, route.exchange().name())
                .header(DelayHeaders.KEY, routingKey)
                .header(DelayHeaders.ROUTE, pattern())
                .header(DelayHeaders.DUE, due.toEpochMilli());
        if (route.allowsUnrouted()) {
            message.header(DelayHeaders.MAY_GO_UNROUTED, true);
        }
        enter(message, routingKey, ticks(delay));
    }

    /**
     * A copy of a message from one of these queues, which starts again at the entrance with its own key and the time that it
     * has left. It waits at least one tick, so that a policy that would replace its key does so before the key is checked.
     */
    public Encoded reentry(Encoded waiting, Instant now) {
        Encoded.Builder copy = waiting.toBuilder();
        waiting.headers().keySet().stream()
                .filter(TransitHeaders::isOfTheBroker)
                .forEach(copy::removeHeader);
        IntStream.range(0, count).mapToObj(DelayLevels::header).forEach(copy::removeHeader);
        Duration left = Duration.between(now, DelayHeaders.due(waiting).orElse(now));
        long ticks = left.isNegative() ? 0 : ticks(left.compareTo(LONGEST) > 0 ? LONGEST : left);
        enter(copy, DelayHeaders.key(waiting), Math.max(1, Math.min(ticks, (1L << count) - 1)));
        return copy.build();
    }

    /** It is mandatory whatever its route says, because only an undeclared route or level leaves it unroutable here. */
    private void enter(Encoded.Builder message, String routingKey, long ticks) {
        message.to(entrance(), routingKey)
                .mandatory(true)
                .header(DelayHeaders.FIRST_LEVEL, TICK_MILLIS * Long.highestOneBit(ticks));
        for (long bits = ticks; bits != 0; bits &= bits - 1) {
            message.header(header(Long.numberOfTrailingZeros(bits)), true);
        }
    }

    /** Whether a message that is on its way down was published on this route. */
    public boolean carries(Encoded waiting) {
        return route.exchange().name().equals(waiting.headers().get(DelayHeaders.EXCHANGE))
                && pattern().equals(waiting.headers().get(DelayHeaders.ROUTE));
    }

    /** The exchange that a delayed message is published to. */
    public String entrance() {
        return DelayNames.entrance(route.exchange().name(), route.routingKey());
    }

    /** Whether the route's key has no placeholder, so that its due queue can put back a key that a policy replaced. */
    public boolean hasFixedKey() {
        return pattern().equals(route.routingKey());
    }

    /** The levels, from the lowest up. */
    public List<Queue> waitingQueues() {
        return IntStream.range(0, count)
                .mapToObj(level -> passingOn(levelName(level), millis(level), below(level)))
                .toList();
    }

    /** The route's own last queue. It holds a message that is due for as long as no queue takes it. */
    public Queue dueQueue() {
        Queue due = passingOn(dueName(), 0, isStraight() ? "" : exit().name());
        return hasFixedKey() ? due.argument(Arguments.DEAD_LETTER_KEY, route.routingKey()) : due;
    }

    /** It keeps a message whose key has been replaced, or whose due queue is missing, where it can be fetched. */
    public Queue strandedQueue() {
        return BrokerQueues.declared(Queue.quorum(stranded().name()), false);
    }

    /** The entrance is the only one that is not internal, and has no binding. Federation therefore copies nothing through them. */
    public Stream<Exchange> exchanges() {
        List<Exchange> exchanges = new ArrayList<>(List.of(stranded(), routes()));
        if (!isStraight()) {
            exchanges.add(exit());
        }
        if (!hasFixedKey()) {
            exchanges.add(keyCheck());
        }
        IntStream.range(0, count).mapToObj(this::level).forEach(exchanges::add);
        exchanges.addAll(List.of(levels(), admission()));
        // Only a topic exchange can have topic permissions.
        exchanges.add(Exchange.topic(entrance())
                .argument(Arguments.ALTERNATE_EXCHANGE, admission().name()));
        return exchanges.stream();
    }

    /** {@code unrouted} is whether the route's messages may reach no queue. */
    public Stream<Queue> queues(boolean unrouted) {
        return Stream.concat(
                unrouted ? Stream.of(sink(), strandedQueue(), dueQueue()) : Stream.of(strandedQueue(), dueQueue()),
                waitingQueues().stream());
    }

    /** {@code unrouted} is as for {@link #queues}. */
    public Stream<Binding> bindings(boolean unrouted) {
        List<Binding> bindings = new ArrayList<>(List.of(Binding.of(stranded(), strandedQueue(), "")));
        if (!isStraight()) {
            bindings.add(Binding.between(exit(), route.exchange(), ""));
        }
        if (unrouted) {
            bindings.add(matching(Binding.of(exit(), sink(), ""), DelayHeaders.MAY_GO_UNROUTED, true));
        }
        if (hasFixedKey()) {
            bindings.add(matching(Binding.of(routes(), dueQueue(), ""), DelayHeaders.ROUTE, pattern()));
        } else {
            bindings.add(Binding.of(keyCheck(), dueQueue(), pattern()));
            bindings.add(matching(Binding.between(routes(), keyCheck(), ""), DelayHeaders.ROUTE, pattern()));
        }
        List<Queue> queues = waitingQueues();
        for (int level = 0; level < count; level++) {
            Exchange exchange = level(level);
            // The broker takes the alternate only if no binding matches. This one leads nowhere and outlives the queue,
            // so a message whose level is missing is unroutable instead of early.
            bindings.add(matching(Binding.between(exchange, exchange, ""), header(level), true));
            bindings.add(matching(Binding.of(exchange, queues.get(level), ""), header(level), true));
            bindings.add(matching(Binding.between(levels(), exchange, ""), DelayHeaders.FIRST_LEVEL, millis(level)));
        }
        bindings.add(matching(Binding.between(admission(), levels(), ""), DelayHeaders.ROUTE, pattern()));
        return bindings.stream();
    }

    private static Binding matching(Binding binding, String header, Object value) {
        return binding.argument("x-match", "all-with-x").argument(header, value);
    }

    /** At a delivery limit, a message that someone looks at would go on early. */
    private static Queue passingOn(String name, long afterMillis, String exchange) {
        return BrokerQueues.declared(
                Queue.quorum(name)
                        .argument(Arguments.MESSAGE_TTL, afterMillis)
                        .argument(Arguments.DEAD_LETTER_EXCHANGE, exchange)
                        .deliveryLimit(Integer.MAX_VALUE),
                false);
    }

    /** It takes every message and keeps none. A length of zero would do that too, until a policy made it refuse them. */
    private Queue sink() {
        return Queue.quorum(prefix + "sink")
                .argument(Arguments.QUEUE_TYPE, QueueTypes.QUORUM)
                .argument(Arguments.MESSAGE_TTL, 0)
                .argument(Arguments.DEAD_LETTER_EXCHANGE, prefix + "nowhere")
                .argument(Arguments.DEAD_LETTER_STRATEGY, "at-most-once");
    }

    /** It lets in only the routes that have been declared, and so have a due queue. */
    private Exchange admission() {
        return Exchange.headers(prefix + "admission").internal();
    }

    /** It sends a message to its first level. */
    private Exchange levels() {
        return Exchange.headers(prefix + "levels").internal();
    }

    private Exchange level(int level) {
        return Exchange.headers(levelName(level)).internal().argument(Arguments.ALTERNATE_EXCHANGE, below(level));
    }

    private Exchange routes() {
        return orStranded(Exchange.headers(prefix + "routes"));
    }

    /** With another key, a message would go to the wrong queues, or be held for ever. */
    private Exchange keyCheck() {
        return orStranded(Exchange.topic(dueName()));
    }

    private Exchange orStranded(Exchange exchange) {
        return exchange.internal()
                .argument(Arguments.ALTERNATE_EXCHANGE, stranded().name());
    }

    private Exchange stranded() {
        return Exchange.fanout(prefix + "stranded").internal();
    }

    /** A delivery names it as its exchange. Workers of every release know a name of this form for a delay's. */
    private Exchange exit() {
        return Exchange.headers(prefix + "0ms").internal();
    }

    private boolean isStraight() {
        return ExchangeTypes.isDefault(route.exchange());
    }

    private String pattern() {
        return isStraight()
                ? route.routingKey()
                : PLACEHOLDER.matcher(route.routingKey()).replaceAll("*");
    }

    private String dueName() {
        String name = prefix + "due-" + pattern();
        return Text.isShort(name) && name.chars().noneMatch(Character::isISOControl)
                ? name
                : prefix + "due-" + UUID.nameUUIDFromBytes(pattern().getBytes(UTF_8));
    }

    private String below(int level) {
        return level == 0 ? routes().name() : levelName(level - 1);
    }

    private String levelName(int level) {
        return prefix + "level-" + millis(level) + "ms";
    }

    private static String header(int level) {
        return DelayHeaders.PREFIX + millis(level) + "ms";
    }

    private static long millis(int level) {
        return TICK_MILLIS << level;
    }
}
