package io.github.amqpcontract.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * How a partitioned queue stands on the broker, and how a message chooses its partition. All of it is a stored format.
 *
 * <p>What is bound to the queue is bound to a headers exchange in its place. A message has one header for each possible
 * count of partitions, so every subscriber finds the one for its own count.
 */
public final class Partitions {
    public static final int MOST = 64;

    static final String HEADER_PREFIX = "x-partition-of-";

    private static final String CHOOSER = ".partitions";

    private static final List<String> HEADERS = IntStream.iterate(2, count -> count <= MOST, count -> 2 * count)
            .mapToObj(Partitions::header)
            .toList();

    private Partitions() {}

    public static boolean isCount(int count) {
        return count >= 1 && count <= MOST && Integer.bitCount(count) == 1;
    }

    public static String queueName(String queue, int index) {
        return queue + ".partition-" + index;
    }

    public static String header(int count) {
        return HEADER_PREFIX + count;
    }

    /** The CRC-32 of the key's UTF-8, modulo each count. */
    public static void stamp(Encoded.Builder message, String key) {
        CRC32 hash = new CRC32();
        hash.update(key.getBytes(UTF_8));
        for (int i = 0; i < HEADERS.size(); i++) {
            message.header(HEADERS.get(i), (int) (hash.getValue() % (2 << i)));
        }
    }

    /** The name of the queue on the broker in which the message belongs, as the exchange would choose it. */
    public static String queueFor(Queue queue, Encoded message) {
        int count = queue.partitions().size();
        if (count == 0) {
            return queue.name();
        }
        int index = History.count(message, header(count));
        return queueName(queue.name(), index < count ? index : 0);
    }

    public static Stream<Exchange> exchanges(Queue queue) {
        return queue.partitions().isEmpty() ? Stream.empty() : Stream.of(unstamped(queue), chooser(queue));
    }

    /** The count is part of an argument, so the broker refuses another count instead of routing by both. */
    private static Exchange chooser(Queue queue) {
        return Exchange.headers(queue.name() + CHOOSER).internal().alternate(unstamped(queue));
    }

    public static boolean isChooser(Exchange exchange) {
        return exchange.isInternal() && exchange.name().endsWith(CHOOSER);
    }

    private static Exchange unstamped(Queue queue) {
        return Exchange.fanout(
                        queue.name() + ".unstamped-of-" + queue.partitions().size())
                .internal();
    }

    public static Stream<Binding> bindings(Queue queue) {
        List<Queue> partitions = queue.partitions();
        return IntStream.range(0, partitions.size())
                .mapToObj(index -> index == 0
                        // The first takes whatever no other does, with a stamp or without.
                        ? Binding.of(unstamped(queue), partitions.get(0), "")
                        : Binding.of(chooser(queue), partitions.get(index), "")
                                .argument("x-match", "all-with-x")
                                .argument(header(partitions.size()), index));
    }

    /** The binding as the broker gets it. */
    public static Binding redirected(Binding binding) {
        return binding.toQueue()
                .filter(each -> !each.partitions().isEmpty())
                .map(queue -> leadingTo(queue, binding))
                .orElse(binding);
    }

    /** A binding with the same exchange, key and arguments, which feeds this queue or its partitions. */
    public static Binding leadingTo(Queue queue, Binding binding) {
        Binding redirected = queue.partitions().isEmpty()
                ? Binding.of(binding.exchange(), queue, binding.key())
                : Binding.between(binding.exchange(), chooser(queue), binding.key());
        for (Map.Entry<String, Object> argument : binding.arguments().entrySet()) {
            redirected = redirected.argument(argument.getKey(), argument.getValue());
        }
        return redirected;
    }
}
