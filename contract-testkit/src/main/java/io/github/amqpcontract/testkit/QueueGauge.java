package io.github.amqpcontract.testkit;

import io.github.amqpcontract.testkit.broker.Broker;
import io.github.amqpcontract.testkit.node.QueueInspector;
import io.github.amqpcontract.testkit.proxy.FaultProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Measures what a virtual host's queues hold. A broker that the testkit started tells exactly. One given by URL tells only its
 * ready messages in time, so there a message that the broker moves by itself is given a while to arrive.
 */
record QueueGauge(Broker broker, String virtualHost, DirectConnection direct, FaultProxy proxy) {
    /** A delay is rounded up to a quarter of a second, and the rest is for the move. */
    private static final long MOVE_NANOS = TimeUnit.MILLISECONDS.toNanos(750);

    /** Whether a move that the broker began at this {@link System#nanoTime()} shows in what this measures. */
    boolean hasSeenMovesUpTo(long time) {
        return broker.erlang().isPresent() || System.nanoTime() - time >= MOVE_NANOS;
    }

    /** Whether these queues together hold no more than this many messages. */
    boolean holdAtMost(List<String> queues, long most) {
        return broker.erlang()
                .map(node -> QueueInspector.holdAtMost(node, virtualHost, queues, most))
                .orElseGet(() -> queues.stream()
                                .mapToLong(queue -> direct.depth(queue).orElse(0L))
                                .sum()
                        <= most);
    }

    /**
     * A line for each thing that our workers cannot see: messages on their way back to a queue, and other consumers' work.
     *
     * @param held how many deliveries our workers hold, for each queue that they consume
     * @param known the queues of the contracts
     */
    List<String> unseen(Map<String, Integer> held, Stream<String> known) {
        return broker.erlang()
                .map(node -> QueueInspector.contents(node, virtualHost)
                        .map(all -> unseenIn(all, held))
                        .orElse(List.of("messages are moving between the queues")))
                .orElseGet(() -> unseenFromOutside(held, known));
    }

    private static List<String> unseenIn(Map<String, QueueInspector.Contents> queues, Map<String, Integer> held) {
        List<String> lines = new ArrayList<>();
        queues.forEach((name, queue) -> {
            Integer ours = held.get(name);
            long unseen =
                    ours != null ? queue.total() - queue.ready() - ours : queue.consumers() > 0 ? queue.total() : 0;
            if (unseen > 0) {
                lines.add("queue \"" + name + "\": " + unseen + " message(s) are not acked yet");
            }
        });
        return lines;
    }

    private List<String> unseenFromOutside(Map<String, Integer> held, Stream<String> known) {
        List<String> lines = new ArrayList<>();
        known.filter(name -> !held.containsKey(name))
                .forEach(name -> direct.counts(name)
                        .filter(queue -> queue.getConsumerCount() > 0 && queue.getMessageCount() > 0)
                        .ifPresent(queue -> lines.add(QuietCheck.ready(name, queue.getMessageCount()))));
        int unseen = proxy.unsettled()
                - held.values().stream().mapToInt(Integer::intValue).sum();
        if (unseen > 0) {
            lines.add(unseen + " message(s) that were delivered through uri() are not acked yet");
        }
        if (!hasSeenMovesUpTo(proxy.lastHandBack())) {
            lines.add("messages that were handed back are on their way to their queues");
        }
        return lines;
    }
}
