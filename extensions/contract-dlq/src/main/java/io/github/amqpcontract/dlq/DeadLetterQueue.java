package io.github.amqpcontract.dlq;

import com.google.errorprone.annotations.CheckReturnValue;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.client.connection.QueueCount;
import io.github.amqpcontract.client.connection.QueueCounter;
import io.github.amqpcontract.client.topology.DeadLetterPermissions;
import io.github.amqpcontract.dlq.letter.LimitRefusal;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue of dead letters, whoever declared it. Immutable; it holds a connection only during an operation.
 *
 * <p>Each operation goes once through the letters that are there when it begins, in constant memory. A letter leaves
 * only after the broker has confirmed its replay or its copy at the back of this queue, so a crash may repeat some and
 * loses none. Run one operation on a queue at a time.
 *
 * <p>An Err means that no letter was replayed or deleted: an option is wrong, or the queue is missing, has consumers or has
 * {@linkplain #acceptRisk() a delivery limit}. A Defect names a missing permission, which is found before any letter is
 * fetched, or says how far the operation got. An interrupt ends it early, and cleanly.
 */
public final class DeadLetterQueue {
    /** Hears how far an operation is, on the thread that runs it. */
    @FunctionalInterface
    public interface Progress {
        void update(long done, long total);
    }

    private final Connections connections;
    private final String name;
    private final Duration timeout;
    private final Progress progress;
    private final Consumer<? super DeadLetter> onRemoved;
    private final boolean riskAccepted;

    private DeadLetterQueue(
            Connections connections,
            String name,
            Duration timeout,
            Progress progress,
            Consumer<? super DeadLetter> onRemoved,
            boolean riskAccepted) {
        this.connections = connections;
        this.name = name;
        this.timeout = timeout;
        this.progress = progress;
        this.onRemoved = onRemoved;
        this.riskAccepted = riskAccepted;
    }

    /** The queue of this name, such as {@code billing.dlq}. */
    public static DeadLetterQueue of(Connections connections, String name) {
        return new DeadLetterQueue(connections, name, Duration.ofSeconds(30), (done, total) -> {}, letter -> {}, false);
    }

    /** How long the broker may take to confirm one copy. Default 30 s. */
    public DeadLetterQueue publishTimeout(Duration timeout) {
        return new DeadLetterQueue(connections, name, timeout, progress, onRemoved, riskAccepted);
    }

    /**
     * Goes on where a kill could lose letters. A quorum queue drops a letter that is handed back at its delivery limit, as
     * those in hand are when the process or its connection dies. So by default an operation is an Err on a queue that was
     * declared with a limit under 1,000, and on one whose limit is not known and whose first letter has been handed back.
     */
    public DeadLetterQueue acceptRisk() {
        return new DeadLetterQueue(connections, name, timeout, progress, onRemoved, true);
    }

    /** Reports after each letter. */
    public DeadLetterQueue onProgress(Progress progress) {
        return new DeadLetterQueue(connections, name, timeout, progress, onRemoved, riskAccepted);
    }

    /**
     * Hears of each letter that a replay or a purge removes, on the thread that runs it. The letter is the object that the
     * selection saw. If the operation ends as a Defect, the last of them may also still be in the queue.
     */
    public DeadLetterQueue onRemoved(Consumer<? super DeadLetter> listener) {
        return new DeadLetterQueue(connections, name, timeout, progress, listener, riskAccepted);
    }

    /**
     * Counts the selected letters by reason, and removes none. It is also the dry run of a replay or a purge, to which
     * {@link Report#selection()} passes on the letters that it found.
     */
    @CheckReturnValue
    public Result<Report, ContractError> list(Selection selection) {
        return forEach(selection, letter -> {});
    }

    /** As {@link #list}, and shows each selected letter to the viewer, in queue order. */
    @CheckReturnValue
    public Result<Report, ContractError> forEach(Selection selection, Consumer<? super DeadLetter> viewer) {
        return run(selection, QueuePass.Action.KEEP, viewer, null);
    }

    /**
     * Sends each selected letter to the queue on which it failed and to no other, with its id and with its attempts
     * reset. One that fails there again is left for a later replay. One from a stream stays, since every reader
     * would get it again.
     */
    @CheckReturnValue
    public Result<Report, ContractError> replay(Selection selection) {
        return run(selection, QueuePass.Action.REPLAY, letter -> {}, null);
    }

    /**
     * As {@link #replay}, but sends what the edit makes of each copy, with the time in the header
     * {@code x-amqp-contract-edited}. The edit cannot change where the copy goes, and nothing here validates it. If the edit
     * throws, the operation ends as a Defect. A letter that stays is kept as it was.
     */
    @CheckReturnValue
    public Result<Report, ContractError> replayEdited(Selection selection, UnaryOperator<Encoded> edit) {
        return edit == null ? refuseNull() : run(selection, QueuePass.Action.REPLAY, letter -> {}, edit);
    }

    /** Deletes the selected letters for good. */
    @CheckReturnValue
    public Result<Report, ContractError> purge(Selection selection) {
        return run(selection, QueuePass.Action.DELETE, letter -> {}, null);
    }

    private Result<Report, ContractError> run(
            Selection selection,
            QueuePass.Action action,
            Consumer<? super DeadLetter> viewer,
            @Nullable UnaryOperator<Encoded> edit) {
        if (Stream.of(connections, name, progress, onRemoved, selection, viewer).anyMatch(Objects::isNull)) {
            return refuseNull();
        }
        if (name.isEmpty() || !Text.isShort(name)) {
            return refuse("DeadLetterQueue", "needs a queue's name, of 1 to 255 bytes.");
        }
        if (selection.problem().isPresent()) {
            return refuse("Selection", selection.problem().get());
        }
        return PlainChannel.open(connections).flatMap(opened -> {
            try (opened) {
                return depth().flatMap(depth -> {
                    // An empty queue needs no copies, so it can be listed while the broker blocks publishers.
                    boolean copies = depth > 0 && action.copies(selection);
                    return DeadLetterPermissions.check(connections, name, copies)
                            .flatMap(permitted -> limit(opened.channel(), copies))
                            .flatMap(limit -> depth == 0
                                    ? Result.ok(Report.ofEmptyQueue())
                                    : pass(
                                            opened.channel(),
                                            action,
                                            edit,
                                            pass -> pass.wary(limit == DeclaredLimit.UNKNOWN)
                                                    .run(depth, selection, viewer, progress)));
                });
            }
        });
    }

    private Result<Report, ContractError> pass(
            Channel channel,
            QueuePass.Action action,
            @Nullable UnaryOperator<Encoded> edit,
            Function<QueuePass, Result<Report, ContractError>> work) {
        return QueuePass.publisher(connections, timeout).flatMap(client -> {
            try (client) {
                return work.apply(new QueuePass(channel, client, name, action, edit, onRemoved));
            }
        });
    }

    private Result<Long, ContractError> depth() {
        String queue = "queue \"" + name + "\"";
        try (QueueCounter counter = new QueueCounter(connections)) {
            QueueCount count = counter.await(name);
            if (count.state() == QueueCount.State.UNKNOWN) {
                return Result.defect(
                        new IOException("The " + queue + " did not say how many letters it holds: it " + count.why()));
            }
            if (count.consumers() > 0) {
                return refuse(
                        queue, "has consumers, so it is a queue at work. Name its dead-letter queue, or stop them.");
            }
            return count.isKnown() ? Result.ok(count.messages()) : refuse(queue, count.why());
        } catch (IOException failure) {
            return Result.defect(failure);
        }
    }

    /** A pass that keeps no letter has none to lose. */
    private Result<DeclaredLimit, ContractError> limit(Channel channel, boolean keepsLetters) {
        try {
            DeclaredLimit limit = keepsLetters && !riskAccepted
                    ? DeclaredLimit.of(channel.getConnection(), name)
                    : DeclaredLimit.NONE;
            return limit == DeclaredLimit.LOW
                    ? Result.err(LimitRefusal.of(name, "has a delivery limit."))
                    : Result.ok(limit);
        } catch (IOException | ShutdownSignalException failure) {
            return Result.defect(failure);
        }
    }

    private static <T> Result<T, ContractError> refuseNull() {
        return refuse("DeadLetterQueue", "was given null. Every argument is required.");
    }

    private static <T> Result<T, ContractError> refuse(String what, String why) {
        return Result.err(ContractError.of(List.of(Problem.of(what, why))));
    }
}
