package io.github.amqpcontract.client.topology;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.AMQP;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one client or worker knows of a replacement's step. That only ever moves forward. Any thread may read or refresh it. The
 * looks of {@link #follow} run one after another on a borrowed thread, which owns the fields that are not volatile.
 */
public final class MigrationWatch {
    /** The longest that a connected process goes without looking. */
    public static final Duration BETWEEN_LOOKS = Duration.ofMillis(400);

    /** How long a message that was routed just before the switch may take to reach the old queue. */
    public static final Duration LAST_ARRIVALS = Duration.ofMillis(500);

    private static final Logger LOG = LoggerFactory.getLogger(MigrationWatch.class);

    /** Acts on the step after each look. */
    public interface Follower {
        /** Says whether to look again. */
        boolean looked(MigrationStep step, MigrationRecord record) throws IOException;
    }

    private final Replacement replacement;
    private final boolean declares;
    private final AtomicReference<@Nullable MigrationStep> known = new AtomicReference<>();
    private volatile boolean stopped;
    private volatile Deadline othersKnowBy = Deadline.in(Duration.ZERO);
    private volatile @Nullable Future<?> nextLook;
    private @Nullable OpenConnection lastConnection;
    private @Nullable BrokerCalls calls;
    private boolean warned;

    MigrationWatch(Replacement replacement, boolean declares) {
        this.replacement = replacement;
        this.declares = declares;
    }

    public Replacement replacement() {
        return replacement;
    }

    public MigrationStep step() {
        return Objects.requireNonNullElse(known.get(), MigrationStep.WAITING);
    }

    /**
     * Asks the broker. Only the first answer can be that there is nothing to replace. An old queue that goes missing later has
     * been lost, and is declared again, since {@code migrate} records its steps before it deletes anything.
     */
    @CanIgnoreReturnValue
    MigrationStep refresh(BrokerCalls on) throws IOException {
        MigrationRecord record = new MigrationRecord(on, replacement);
        MigrationStep before = known.get();
        MigrationStep found = before == null ? record.step() : record.recordedAfter(before);
        if (declares && found == MigrationStep.RETIRED) {
            // Without the record, an earlier release that declares the old queue would undo this for whoever starts
            // next.
            record.write(found)
                    .ifPresent(
                            refusal -> LOG.warn("Cannot record the step: {}", Text.printable(refusal.getReplyText())));
        }
        if (found == MigrationStep.BEGUN && before != found) {
            othersKnowBy = Deadline.in(BETWEEN_LOOKS.multipliedBy(2));
        }
        known.updateAndGet(last -> last != null && last.isAtLeast(found) ? last : found);
        if (before != null && found != before) {
            LOG.info("{}: {}", Text.printable(replacement.toString()), found.label());
        }
        return step();
    }

    /** How long another connected process may still take the migration for not begun. */
    long nanosUntilAllKnow() {
        return step() == MigrationStep.BEGUN ? othersKnowBy.nanosLeft() : 0;
    }

    /** Looks again and again, until the follower has seen enough. */
    public void follow(Supplier<@Nullable OpenConnection> connection, Follower follower) {
        // Workers that look in step could hand the old queue back and forth for ever.
        long longest = BETWEEN_LOOKS.toNanos();
        long nanos = ThreadLocalRandom.current().nextLong(longest / 2, longest);
        if (!stopped) {
            nextLook = Threads.after(nanos, () -> Threads.BACKGROUND.execute(() -> look(connection, follower)));
        }
    }

    void stop() {
        stopped = true;
        Future<?> look = nextLook;
        // A look that has already come due closes the channel itself.
        if (look != null && look.cancel(false)) {
            Threads.BACKGROUND.execute(this::closeChannel);
        }
    }

    private synchronized void look(Supplier<@Nullable OpenConnection> connection, Follower follower) {
        boolean again = true;
        OpenConnection open = connection.get();
        try {
            again = stopped || open == null || open.blockedBy() != null || lookOn(open, follower);
            warned = false;
        } catch (IOException | RuntimeException failure) {
            lastConnection = null;
            if (!warned && !stopped && open != null && open.isOpen()) {
                warned = true;
                LOG.warn(
                        "Cannot follow how {}: {}",
                        Text.printable(replacement.toString()),
                        FailureCauses.describe(failure));
            }
        } finally {
            if (again && !stopped) {
                follow(connection, follower);
            } else {
                closeChannel();
            }
        }
    }

    private boolean lookOn(OpenConnection open, Follower follower) throws IOException {
        boolean mayHaveMissed = open != lastConnection;
        if (mayHaveMissed || calls == null) {
            closeChannel();
            calls = new BrokerCalls(open, () -> {});
            lastConnection = open;
        }
        MigrationRecord record = new MigrationRecord(calls, replacement);
        boolean rests = step() == MigrationStep.WAITING || step() == MigrationStep.DRAINED;
        if (step() != MigrationStep.RETIRED && (mayHaveMissed || !rests || isSignalled(record))) {
            refresh(record.calls());
        }
        return follower.looked(step(), record);
    }

    /** Also true if there is no telling. */
    private boolean isSignalled(MigrationRecord record) throws IOException {
        AtomicInteger messages = new AtomicInteger(1);
        boolean missing = record.calls()
                .attempt(channel -> messages.set(
                        channel.queueDeclarePassive(record.signal()).getMessageCount()))
                .filter(refusal -> refusal.getReplyCode() == AMQP.NOT_FOUND)
                .isPresent();
        if (missing && declares && refresh(record.calls()) != MigrationStep.RETIRED) {
            return record.declareSignal().isPresent();
        }
        return messages.get() > 0;
    }

    private synchronized void closeChannel() {
        if (calls != null) {
            calls.close();
            calls = null;
        }
    }
}
