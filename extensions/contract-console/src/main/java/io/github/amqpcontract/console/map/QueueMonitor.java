package io.github.amqpcontract.console.map;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.console.message.FailureText;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks the broker for each queue's depth and consumers every two seconds, with passive declares.
 *
 * <p>One thread of its own does the asking and owns the channel. It publishes immutable histories, which any thread reads.
 */
public final class QueueMonitor implements AutoCloseable {
    /** The problem is null while the broker answers. The queues are those of the map, as last seen. */
    public record BrokerView(
            boolean connecting, @Nullable String problem, long deadLetters, Map<String, QueueStatus> queues) {}

    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final Duration TOO_SLOW = Duration.ofSeconds(8);

    /** Each refusal is a line in the broker's log. */
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(15);

    private final Connections connections;
    private final ContractGraph graph;
    private final Predicate<String> isBeingRead;
    private final Map<String, DepthHistory> histories = new ConcurrentHashMap<>();
    private final Thread thread = new Thread(this::run, "amqp-contract-console-queues");
    private @Nullable PlainChannel channel;
    private volatile boolean closed;
    private volatile boolean connecting = true;
    private volatile @Nullable String problem;
    private volatile long lastAnswerNanos = System.nanoTime();

    /** @param isBeingRead whether the console is going through this queue, whose depth then means nothing */
    public QueueMonitor(Connections connections, ContractGraph graph, Predicate<String> isBeingRead) {
        this.connections = connections;
        this.graph = graph;
        this.isBeingRead = isBeingRead;
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
    }

    public Optional<DepthHistory.DepthSample> latest(String queue) {
        return history(queue).latest();
    }

    public BrokerView view() {
        String known = problem;
        boolean silent = known == null && System.nanoTime() - lastAnswerNanos > TOO_SLOW.toNanos();
        Map<String, QueueStatus> queues = new HashMap<>();
        graph.queues().forEach(queue -> queues.put(queue.name(), QueueStatus.of(queue, this::history)));
        long dead = graph.deadLetterQueues().stream()
                .mapToLong(queue -> history(queue).depthAgo(0))
                .sum();
        return new BrokerView(connecting, silent ? "It has not answered for some seconds." : known, dead, queues);
    }

    private DepthHistory history(String queue) {
        return histories.getOrDefault(queue, DepthHistory.EMPTY);
    }

    private void run() {
        try {
            while (!closed) {
                askAll();
                Thread.sleep(PERIOD.toMillis());
            }
        } catch (InterruptedException closing) {
            // Only close() interrupts this thread.
        } finally {
            closeChannel();
        }
    }

    private void askAll() {
        try {
            // Even with no queue to ask about, this shows whether the broker is there.
            openChannel();
            lastAnswerNanos = System.nanoTime();
            for (String queue : graph.watchedQueues()) {
                if (!closed && !history(queue).wasRefusedWithin(AFTER_REFUSAL, System.nanoTime())) {
                    ask(queue);
                }
            }
            problem = null;
        } catch (IOException | RuntimeException failure) {
            problem = FailureText.of(failure);
            closeChannel();
        }
        connecting = false;
    }

    private void ask(String queue) throws IOException {
        long now = System.nanoTime();
        boolean wasBeingRead = isBeingRead.test(queue);
        try {
            AMQP.Queue.DeclareOk state = openChannel().counts(queue).orElse(null);
            histories.put(
                    queue,
                    state == null || wasBeingRead || isBeingRead.test(queue)
                            ? history(queue).unchanged()
                            : history(queue)
                                    .with(new DepthHistory.DepthSample(
                                            Integer.toUnsignedLong(state.getMessageCount()),
                                            state.getConsumerCount(),
                                            now)));
        } catch (IOException failure) {
            if (!(failure.getCause() instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close)) {
                throw failure;
            }
            histories.put(
                    queue, DepthHistory.refused(close.getReplyCode() == AMQP.NOT_FOUND ? "missing" : "no access", now));
        }
        lastAnswerNanos = System.nanoTime();
    }

    @CanIgnoreReturnValue
    private PlainChannel openChannel() throws IOException {
        PlainChannel old = channel;
        if (old != null && old.channel().isOpen()) {
            return old;
        }
        if (old != null && !old.channel().getConnection().isOpen()) {
            throw new IOException("The connection was lost.");
        }
        Result<PlainChannel, ContractError> opened = PlainChannel.open(connections);
        // Only now, since the connection would go with its last channel.
        closeChannel();
        if (!opened.isOk()) {
            throw new IOException(FailureText.of(opened));
        }
        channel = opened.getOrThrow();
        return channel;
    }

    private void closeChannel() {
        if (channel != null) {
            channel.close();
            channel = null;
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(PERIOD.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
