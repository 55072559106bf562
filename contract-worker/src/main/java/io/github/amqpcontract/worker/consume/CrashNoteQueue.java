package io.github.amqpcontract.worker.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DeliverCallback;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.confirm.PendingPublish;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.settle.CrashTally;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The companion queue in which all the workers of one queue note their tries at messages that keep coming back. It is
 * declared when it is first needed, and the broker deletes it after a week without use.
 *
 * <p>A reader takes the queue as its exclusive consumer, publishes an empty note, and reads up to that. So it sees every
 * earlier note, and knows that it can write. It removes the spent notes, and the rest go back in their order. Thread-safe.
 */
final class CrashNoteQueue {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration BETWEEN_READS = Duration.ofMillis(100);
    private static final Duration BEFORE_TIDYING = Duration.ofSeconds(2);

    /** After a failure that waiting did not cure, nothing waits for notes for this long. */
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);

    private static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        Refused(String why) {
            super(why);
        }
    }

    private final Queue queue;
    private final String name;
    private final WorkerParts parts;
    private final Object reading = new Object();
    private final AtomicReference<@Nullable Future<?>> tidying = new AtomicReference<>();
    private volatile CompletableFuture<?> lastWrite = CompletableFuture.completedFuture(true);
    private volatile Deadline failedUntil = Deadline.in(Duration.ZERO);
    private volatile boolean refused;
    private volatile boolean warned;
    private volatile boolean closed;

    CrashNoteQueue(Queue queue, WorkerParts parts) {
        this.queue = queue;
        this.name = Names.crashNotes(queue.name());
        this.parts = parts;
    }

    /**
     * Null if the broker refuses notes, for want of permissions or under an alarm. Any other failure gives no tallies, so that
     * nothing is blamed on it. It may block for some seconds.
     */
    @Nullable
    Map<String, CrashTally> read() {
        OpenConnection connection = parts.setup().consuming().session();
        Deadline deadline = Deadline.in(PATIENCE);
        while (connection != null && connection.isOpen() && failedUntil.hasPassed() && !closed) {
            try {
                return readOnce(connection, deadline);
            } catch (Refused refusal) {
                failed(true, String.valueOf(refusal.getMessage()));
            } catch (IOException | ShutdownSignalException failure) {
                if (connection.isOpen() && deadline.hasPassed()) {
                    failed(false, FailureCauses.describe(failure));
                } else {
                    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(BETWEEN_READS.toNanos()));
                }
            }
        }
        return refused && !failedUntil.hasPassed() ? null : Map.of();
    }

    private void failed(boolean byRefusal, String why) {
        refused = byRefusal;
        failedUntil = Deadline.in(AFTER_FAILURE);
        if (!warned) {
            warned = true;
            LOG.warn(
                    "Cannot keep crash notes in \"{}\", so {}: {}",
                    Text.printable(name),
                    byRefusal && QueueTypes.isQuorum(queue)
                            ? "the broker's count decides which message of " + queue + " kills workers"
                            : "a message of " + queue + " that kills workers would not be found",
                    Text.printable(why));
        }
    }

    private Map<String, CrashTally> readOnce(OpenConnection connection, Deadline deadline) throws IOException {
        OpenConnection publishing = parts.setup().publishing().session();
        if (publishing != null && publishing.blockedBy() != null) {
            throw new Refused("the broker is " + publishing.blockedBy());
        }
        synchronized (reading) {
            boolean mayDeclare = declare(connection);
            Channel channel = connection.openChannel();
            try {
                List<CrashNote> notes = readToTheEnd(channel, deadline);
                Instant now = Instant.now();
                for (CrashNote spent : CrashNote.spent(notes, now)) {
                    channel.basicAck(spent.tag(), false);
                }
                return CrashNote.tallies(notes, now);
            } catch (IOException failure) {
                boolean missing = !mayDeclare && hasCode(failure, AMQP.NOT_FOUND);
                // The broker refuses a queue that another reader has in the same way as one that this user may not
                // read.
                boolean denied = hasCode(failure, AMQP.ACCESS_REFUSED)
                        && !FailureCauses.describe(failure).contains("exclusive use");
                throw missing || denied ? new Refused(FailureCauses.describe(failure)) : failure;
            } finally {
                OpenConnection.close(channel);
            }
        }
    }

    /** False if this user may not. Someone else may have declared it all the same, perhaps with other arguments. */
    private boolean declare(OpenConnection connection) throws IOException {
        Channel channel = connection.openChannel();
        try {
            channel.queueDeclare(
                    name,
                    true,
                    false,
                    false,
                    Map.of(Arguments.QUEUE_TYPE, "classic", Arguments.EXPIRES, CrashNote.LIFETIME.toMillis()));
            return true;
        } catch (IOException failure) {
            return !hasCode(failure, AMQP.ACCESS_REFUSED);
        } finally {
            OpenConnection.close(channel);
        }
    }

    private static boolean hasCode(IOException failure, int code) {
        return FailureCauses.channelClose(failure)
                .filter(close -> close.getReplyCode() == code)
                .isPresent();
    }

    private List<CrashNote> readToTheEnd(Channel channel, Deadline deadline) throws IOException {
        Encoded marker = CrashNote.encode(name, Map.of());
        List<CrashNote> notes = new ArrayList<>();
        CompletableFuture<List<CrashNote>> all = new CompletableFuture<>();
        channel.addShutdownListener(all::completeExceptionally);
        channel.basicQos(0);
        DeliverCallback collect = (tag, delivery) -> {
            Encoded note = MessageConversion.received("", name, delivery.getProperties(), delivery.getBody());
            CrashNote.decode(delivery.getEnvelope().getDeliveryTag(), note).ifPresent(notes::add);
            if (note.messageId().equals(marker.messageId())) {
                all.complete(List.copyOf(notes));
            }
        };
        channel.basicConsume(name, false, "", false, true, Map.of(), collect, tag -> {});
        parts.publisher().publish(new PendingPublish(marker, deadline, outcome -> {
            if (!outcome.isConfirmed()) {
                boolean denied = outcome.kind() == PublishOutcome.Kind.REFUSED;
                all.completeExceptionally(denied ? new Refused(outcome.detail()) : new IOException(outcome.detail()));
            }
        }));
        try {
            return all.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof IOException cause ? cause : new IOException(failed.getCause());
        } catch (TimeoutException | InterruptedException late) {
            throw new IOException("the broker did not answer in time", late);
        }
    }

    /** Never blocks. Notes reach the queue in the order of these calls, unless they are no longer {@code wanted}. */
    void write(Map<String, CrashTally> tallies, BooleanSupplier wanted) {
        CompletableFuture<PublishOutcome> written = new CompletableFuture<>();
        lastWrite = written;
        parts.publisher()
                .publish(new PendingPublish(CrashNote.encode(name, tallies), Deadline.in(PATIENCE), outcome -> {
                            if (outcome.kind() == PublishOutcome.Kind.TIMEOUT && wanted.getAsBoolean()) {
                                refused = false;
                                failedUntil = Deadline.in(AFTER_FAILURE);
                            }
                            written.complete(outcome);
                        })
                        .onlyWhile(wanted));
        if (tidying.get() == null && !closed) {
            tidying.set(Threads.after(
                    BEFORE_TIDYING.toNanos(), () -> parts.slowCalls().execute(this::tidy)));
        }
    }

    private void tidy() {
        tidying.set(null);
        read();
    }

    /** Waits until the broker has the notes so far, unless it has lately failed to take one. An interrupt stays set. */
    void awaitWritten(Duration longest) {
        try {
            if (failedUntil.hasPassed()) {
                lastWrite.get(longest.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (ExecutionException | TimeoutException late) {
            LOG.debug("A crash note for {} was not confirmed in time", queue, late);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void close() {
        closed = true;
        Future<?> scheduled = tidying.get();
        if (scheduled != null) {
            scheduled.cancel(false);
        }
    }
}
