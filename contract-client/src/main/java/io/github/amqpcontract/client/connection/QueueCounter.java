package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.QueueCount.State;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Counts queues for the tools, and knows when it does not know. For one thread.
 *
 * <p>The broker answers for a quorum queue that has no leader, at once, that it has no messages and no consumers. Only the
 * queue itself can answer a fetch, so that answer is checked with one. A message that the fetch gets all the same is handed
 * back, which counts toward its delivery limit. So a queue that states a low limit is left to the broker's word.
 * The broker fails a fetch by closing the whole connection, so fetches have one of their own.
 */
public final class QueueCounter implements AutoCloseable {
    /** A fetch, and when its answer is too old to go by. It runs on a background thread. */
    private record Fetch(CompletableFuture<QueueCount> answer, Deadline stale) {}

    private static final Duration PATIENCE = Duration.ofMillis(500);
    private static final Duration BEFORE_MOVING_ON = Duration.ofSeconds(1);
    private static final Duration GLANCE = Duration.ofMillis(20);
    private static final Duration LONGEST = Duration.ofSeconds(5);

    /** A fetch writes to the queue's log on disk, so a queue that stays empty is not asked each time. */
    private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(10);

    private static final QueueCount EMPTY = new QueueCount(State.KNOWN, 0, 0, "");
    private static final QueueCount SLOW = QueueCount.without(State.UNKNOWN, "is too slow to answer.");
    private static final QueueCount LEADERLESS =
            QueueCount.without(State.UNKNOWN, "does not answer, and may have no leader.");

    private final Connections connections;
    private final Map<String, Fetch> fetches = new HashMap<>();
    private final Map<String, CompletableFuture<QueueCount>> unanswered = new HashMap<>();
    private @Nullable PlainChannel asking;
    private @Nullable PlainChannel fetching;

    /** It connects when it is first used. */
    public QueueCounter(Connections connections) {
        this.connections = connections;
    }

    /**
     * Asks whether the broker is there.
     *
     * @throws IOException if the broker does not answer. The next call connects again.
     */
    public void ping() throws IOException {
        try {
            channel().basicQos(0);
        } catch (IOException | ShutdownSignalException failure) {
            throw lost(failure);
        }
    }

    /**
     * Asks once.
     *
     * @throws IOException if the broker does not answer. The next call connects again.
     */
    public QueueCount count(Queue queue) throws IOException {
        QueueCount count = ask(queue.name());
        boolean mayBeQuorum = QueueTypes.isQuorum(queue) || (queue.isExisting() && !queue.isStream());
        if (count.equals(EMPTY) && mayBeQuorum && !hasLowLimit(queue)) {
            return checkEmpty(queue.name());
        }
        fetches.computeIfPresent(queue.name(), (name, fetch) -> fetch.answer.isDone() ? null : fetch);
        return count;
    }

    private static boolean hasLowLimit(Queue queue) {
        return queue.arguments().get(Arguments.DELIVERY_LIMIT) instanceof Number limit
                && limit.longValue() >= 0
                && limit.longValue() < BrokerQueues.EARLIER_LIMIT;
    }

    /** Counts a queue of any type, and asks again for some seconds while it is slow. */
    public QueueCount await(String queue) throws IOException {
        Deadline deadline = Deadline.in(LONGEST);
        QueueCount count;
        do {
            count = count(Queue.quorum(queue));
        } while (!deadline.hasPassed() && count.equals(SLOW));
        return count;
    }

    /** The broker holds a question about a classic queue whose node is down, so that one gets its channel to itself. */
    private QueueCount ask(String queue) throws IOException {
        CompletableFuture<QueueCount> held = unanswered.remove(queue);
        CompletableFuture<QueueCount> answer = held == null ? askInBackground(queue) : held;
        try {
            return answer.get((held == null ? BEFORE_MOVING_ON : GLANCE).toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
            unanswered.put(queue, answer);
            if (held == null) {
                PlainChannel taken = Objects.requireNonNull(asking);
                asking = null;
                var unused = answer.whenCompleteAsync((count, failure) -> taken.close(), Threads.BACKGROUND);
                channel();
            }
            return SLOW;
        } catch (ExecutionException failed) {
            Exception failure = failed.getCause() instanceof UncheckedIOException io
                    ? Objects.requireNonNull(io.getCause())
                    : failed;
            Optional<AMQP.Channel.Close> close = FailureCauses.channelClose(failure);
            return held != null && close.isEmpty() ? SLOW : refusal(close.orElseThrow(() -> lost(failure)));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private CompletableFuture<QueueCount> askInBackground(String queue) throws IOException {
        Channel channel;
        try {
            channel = channel();
        } catch (IOException | ShutdownSignalException failure) {
            throw lost(failure);
        }
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return ask(channel, queue);
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                },
                Threads.BACKGROUND);
    }

    private static QueueCount ask(Channel channel, String queue) throws IOException {
        return QueueCounts.ask(channel, queue)
                .map(counts -> new QueueCount(
                        State.KNOWN, Integer.toUnsignedLong(counts.getMessageCount()), counts.getConsumerCount(), ""))
                .orElse(SLOW);
    }

    private static QueueCount refusal(AMQP.Channel.Close close) {
        String said = " The broker said: " + close.getReplyText();
        if (close.getReplyCode() == AMQP.NOT_FOUND && close.getReplyText().contains("no queue '")) {
            return QueueCount.without(State.MISSING, "does not exist. Check its name and the URI's virtual host.");
        }
        return switch (close.getReplyCode()) {
            case AMQP.ACCESS_REFUSED ->
                QueueCount.without(State.FORBIDDEN, "needs a permission that the user lacks." + said);
            case AMQP.RESOURCE_LOCKED -> QueueCount.without(State.FORBIDDEN, "belongs to another connection." + said);
            default -> QueueCount.without(State.UNKNOWN, "is not running." + said);
        };
    }

    private QueueCount checkEmpty(String queue) throws IOException {
        Fetch fetch = fetches.get(queue);
        // Fetches that piled up on a queue would each hand a message back once it has a leader.
        if (fetch == null || (fetch.answer.isDone() && fetch.stale.hasPassed())) {
            Connection connection = fetchingConnection();
            fetch = new Fetch(
                    CompletableFuture.supplyAsync(() -> fetch(connection, queue), Threads.BACKGROUND),
                    Deadline.in(BETWEEN_FETCHES));
            fetches.put(queue, fetch);
        }
        try {
            QueueCount count = fetch.answer.get(fetch.stale.hasPassed() ? 0 : PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
            if (!count.equals(EMPTY) && !count.equals(LEADERLESS)) {
                fetches.remove(queue);
            }
            return count;
        } catch (TimeoutException | ExecutionException unanswered) {
            return fetch.stale.hasPassed() ? LEADERLESS : SLOW;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private static QueueCount fetch(Connection connection, String queue) {
        Channel channel = null;
        try {
            channel = connection.openChannel().orElseThrow(OpenConnection.NoChannelLeft::new);
            // A message or a consumer may have come while the connection and the channel opened.
            QueueCount latest = ask(channel, queue);
            if (!latest.equals(EMPTY)) {
                return latest;
            }
            GetResponse arrived = channel.basicGet(queue, false);
            if (arrived == null) {
                return EMPTY;
            }
            channel.basicNack(arrived.getEnvelope().getDeliveryTag(), false, true);
            // The queue answers only after it has taken the message back.
            QueueCount count = ask(channel, queue);
            return new QueueCount(State.KNOWN, Math.max(1, count.messages()), count.consumers(), "");
        } catch (IOException | ShutdownSignalException failure) {
            return allowsNoFetch(failure) ? EMPTY : LEADERLESS;
        } finally {
            Optional.ofNullable(channel).ifPresent(OpenConnection::discard);
        }
    }

    /** A stream, a queue with a single active consumer and one that the user may not read leave only the broker's word. */
    private static boolean allowsNoFetch(Exception failure) {
        return FailureCauses.channelClose(failure)
                        .filter(close -> close.getReplyCode() != AMQP.NOT_FOUND)
                        .isPresent()
                || FailureCauses.connectionClose(failure)
                        .filter(close -> close.getReplyCode() == AMQP.NOT_IMPLEMENTED)
                        .isPresent();
    }

    @CanIgnoreReturnValue
    private Channel channel() throws IOException {
        PlainChannel old = asking;
        if (old != null && !old.channel().getConnection().isOpen()) {
            throw new IOException("the connection was lost");
        }
        if (old == null || !old.channel().isOpen()) {
            PlainChannel fresh = opened(PlainChannel.open(connections));
            asking = fresh;
            // Only now, since the connection would go with its last channel.
            Optional.ofNullable(old).ifPresent(PlainChannel::close);
            return fresh.channel();
        }
        return old.channel();
    }

    private Connection fetchingConnection() throws IOException {
        PlainChannel open = fetching;
        if (open == null || !open.channel().isOpen()) {
            Optional.ofNullable(open).ifPresent(PlainChannel::close);
            open = opened(PlainChannel.alone(connections));
            fetching = open;
        }
        return open.channel().getConnection();
    }

    private static PlainChannel opened(Result<PlainChannel, ContractError> result) throws IOException {
        if (result instanceof Result.Defect<PlainChannel, ContractError> defect) {
            throw defect.cause() instanceof IOException failure
                    ? failure
                    : new IOException(defect.cause().getMessage(), defect.cause());
        }
        if (result instanceof Result.Err<PlainChannel, ContractError> mistake) {
            throw new IOException(mistake.error().toString());
        }
        return result.getOrThrow();
    }

    private IOException lost(Exception failure) {
        close();
        return failure instanceof IOException own && own.getMessage() != null
                ? own
                : new IOException(FailureCauses.describe(failure), failure);
    }

    @Override
    public void close() {
        Optional.ofNullable(asking).ifPresent(PlainChannel::close);
        Optional.ofNullable(fetching).ifPresent(PlainChannel::close);
        asking = null;
        fetching = null;
        fetches.clear();
        unanswered.clear();
    }
}
