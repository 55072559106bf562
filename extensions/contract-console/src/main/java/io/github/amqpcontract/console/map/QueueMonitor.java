package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.QueueCount;
import io.github.amqpcontract.client.connection.QueueCounter;
import io.github.amqpcontract.console.letters.IndexedQueue;
import io.github.amqpcontract.console.letters.LetterIndex;
import io.github.amqpcontract.console.look.Look;
import io.github.amqpcontract.console.message.FailureText;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the broker for each queue's depth and consumers every two seconds, and tells the index of its dead-letter queues.
 *
 * <p>One thread of its own does the asking and owns the counter. It publishes immutable histories, which any thread reads.
 */
public final class QueueMonitor implements AutoCloseable {
    /**
     * The state of the broker, with the queues of the map as they were last seen.
     *
     * @param problem null while the broker answers
     * @param deadLetters null unless every dead-letter queue has been counted or is missing
     */
    public record BrokerView(
            boolean connecting,
            @Nullable String problem,
            Look<?> alarm,
            @Nullable Long deadLetters,
            Map<String, QueueStatus> queues) {}

    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final Duration TOO_SLOW = Duration.ofSeconds(8);

    /** Each refusal is a line in the broker's log. */
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(15);

    private final QueueCounter counter;
    private final AlarmProbe alarm;
    private final ReplacementWatch replacements;
    private final List<MappedQueue> cards;
    private final Map<String, Queue> watched = new LinkedHashMap<>();
    private final LetterIndex index;
    private final Map<String, DepthHistory> histories = new ConcurrentHashMap<>();
    private final Thread thread = new Thread(this::run, "amqp-contract-console-queues");
    private volatile boolean closed;
    private volatile boolean connecting = true;
    private volatile @Nullable String problem;
    private volatile long lastAnswerNanos = System.nanoTime();

    public QueueMonitor(Connections connections, ContractGraph graph, LetterIndex index) {
        this.counter = new QueueCounter(connections);
        this.alarm = new AlarmProbe(connections);
        this.replacements = new ReplacementWatch(connections, graph.replacements());
        this.cards = graph.queues();
        this.index = index;
        Stream.concat(cards.stream().flatMap(MappedQueue::all), replacements.oldQueues())
                .forEach(queue -> watched.putIfAbsent(queue.name(), queue));
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
    }

    public BrokerView view() {
        String trouble = problem();
        Map<String, QueueStatus> queues = new HashMap<>();
        cards.forEach(queue -> queues.put(queue.name(), replacements.status(queue, this::history)));
        boolean counted = connecting || index.queues().stream().allMatch(queue -> isCounted(queue.name()));
        long dead = index.queues().stream()
                .mapToLong(queue -> history(queue.name()).depthAgo(0))
                .sum();
        Look<?> alarmed = connecting || trouble != null ? new Look<>(null, null) : alarm.ask();
        return new BrokerView(connecting, trouble, alarmed, counted ? dead : null, queues);
    }

    /** Whether the broker says, by now, how many messages this queue holds. One that is missing holds none. */
    public boolean isCounted(String queue) {
        DepthHistory history = history(queue);
        return problem() == null && (history.isKnown() || history.isMissing());
    }

    private @Nullable String problem() {
        String known = problem;
        return known == null && System.nanoTime() - lastAnswerNanos > TOO_SLOW.toNanos()
                ? "It has not answered for some seconds."
                : known;
    }

    private DepthHistory history(String queue) {
        return histories.getOrDefault(queue, DepthHistory.EMPTY);
    }

    private void run() {
        try (counter) {
            while (!closed) {
                askAll();
                Thread.sleep(PERIOD.toMillis());
            }
        } catch (InterruptedException closing) {
            // Only close() interrupts this thread.
        }
    }

    private void askAll() {
        try {
            // Even with no queue to ask about, this shows whether the broker is there.
            counter.ping();
            lastAnswerNanos = System.nanoTime();
            for (Queue queue : watched.values()) {
                if (!closed && isWorthAsking(queue.name())) {
                    histories.put(queue.name(), ask(queue));
                    lastAnswerNanos = System.nanoTime();
                }
            }
            problem = null;
        } catch (IOException | RuntimeException failure) {
            problem = FailureText.of(failure);
        }
        connecting = false;
    }

    private boolean isWorthAsking(String queue) {
        DepthHistory history = history(queue);
        return !history.wasRefusedWithin(AFTER_REFUSAL, System.nanoTime())
                && !(history.isMissing() && replacements.isRetired(queue));
    }

    private DepthHistory ask(Queue queue) throws IOException {
        long now = System.nanoTime();
        DepthHistory history = history(queue.name());
        Optional<IndexedQueue> letters = index.queue(queue.name());
        BooleanSupplier disturbed =
                () -> letters.filter(each -> each.wasDisturbedSince(now)).isPresent();
        QueueCount count = disturbed.getAsBoolean() ? null : counter.count(queue);
        if (count == null || disturbed.getAsBoolean()) {
            return history.unchanged();
        }
        return switch (count.state()) {
            case KNOWN -> {
                letters.ifPresent(each -> each.counted(count.messages(), now));
                yield history.with(new DepthHistory.DepthSample(count.messages(), count.consumers(), now));
            }
            case MISSING -> {
                letters.ifPresent(each -> each.counted(0, now));
                yield DepthHistory.refused(DepthHistory.MISSING, now);
            }
            case FORBIDDEN -> DepthHistory.refused("no access", now);
            case UNKNOWN -> history.silent();
        };
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        alarm.close();
        replacements.close();
        try {
            thread.join(PERIOD.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
