package io.github.amqpcontract.migrate.steps;

import static io.github.amqpcontract.migrate.steps.MigrationSession.count;

import com.rabbitmq.client.AMQP;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.topology.MigrationRecord;
import io.github.amqpcontract.client.topology.MigrationWatch;
import io.github.amqpcontract.client.topology.QueueLoad;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one replacement from whichever {@link MigrationStep} the broker has recorded to the last. For one thread. */
public final class QueueMigration {
    /** In this time every connected process has seen a new step, and has finished what it began before. */
    private static final Duration FOR_ALL_TO_SEE = MigrationWatch.BETWEEN_LOOKS.multipliedBy(3);

    private final MigrationSession session;
    private final Replacement replacement;
    private final Queue old;
    private final boolean retires;
    private final MigrationRecord record;
    private final BindingSwitch bindings;
    private final DeadLetterMove letters;
    private final OldQueueRemoval removal;

    /** Each is set when this run first comes to its step, since the run that recorded the step may not have waited. */
    private @Nullable Deadline seenBy;

    private @Nullable Deadline lastArrivals;

    /** How many messages the old queue had been sent at the last look, and when it will count as unused. */
    private long received = -1;

    private Deadline unusedBy = Deadline.in(OldQueueRemoval.QUIET);

    public QueueMigration(MigrationSession session, Replacement replacement, boolean retires) {
        this.session = session;
        this.replacement = replacement;
        this.old = replacement.old();
        this.retires = retires;
        this.record = new MigrationRecord(session.calls, replacement);
        this.bindings = new BindingSwitch(session, replacement);
        this.letters = new DeadLetterMove(session, replacement);
        this.removal = new OldQueueRemoval(session, replacement);
    }

    /** What stands in the way. With {@code locks} it also keeps other runs away. */
    public List<Problem> obstacles(boolean locks) throws IOException, InterruptedException {
        MigrationObstacles obstacles = new MigrationObstacles(session, replacement);
        Optional<String> unlocked = locks ? obstacles.lock() : Optional.empty();
        List<String> found = unlocked.isPresent() ? List.of(unlocked.get()) : obstacles.find(look(), retires);
        return found.stream().map(why -> Problem.of(old.toString(), why)).toList();
    }

    /** Adds to the two lists. */
    public void plan(List<String> steps, List<String> notes) throws IOException, InterruptedException {
        MigrationStep step = record.step();
        MigrationPlan plan = new MigrationPlan(session, look(), step, stays(step));
        plan.steps().stream().map(Text::printable).forEach(steps::add);
        plan.notes().stream().map(Text::printable).forEach(notes::add);
    }

    private boolean stays(MigrationStep step) {
        return replacement.isAddressedDirectly() && !retires && step != MigrationStep.RETIRED;
    }

    /** Does what can be done now, and says whether that was all. The caller asks again after a moment. */
    public boolean advance() throws IOException, InterruptedException {
        MigrationStep step = record.step();
        OldParts parts = look();
        if (!step.isAtLeast(MigrationStep.SWITCHED)) {
            switchOver(parts);
        } else if (bindings.isUnfinished(parts)) {
            bindings.finish(parts);
            removal.disturbed();
            if (!parts.entrances().isEmpty()) {
                session.note(
                        "A process of an earlier release bound " + old + " again. Until migrate undid that, both"
                                + " queues got its messages. Deploy that process, or let it use TopologyMode.DECLARE_EXCHANGES.");
            }
        } else if (step == MigrationStep.SWITCHED) {
            recordIfDrained(parts);
        } else {
            return afterTheDrain(step, parts);
        }
        return false;
    }

    private void switchOver(OldParts parts) throws IOException, InterruptedException {
        if (seenBy == null) {
            letters.carryListeners(parts);
            announce(MigrationStep.BEGUN);
            seenBy = Deadline.in(FOR_ALL_TO_SEE);
            session.done("Began to replace " + old + " by " + replacement.queue() + ".");
        } else if (seenBy.hasPassed()) {
            bindings.gather(parts);
            if (look().entrances().isEmpty()) {
                say("Ready to switch from " + old + ".");
                bindings.flip();
                require(record.write(MigrationStep.SWITCHED));
                session.done("Switched from " + old + " to " + replacement.queue() + ".");
            }
        }
    }

    /** The signal comes first, so that a step is never on record without it. */
    private void announce(MigrationStep step) throws IOException {
        require(record.declareSignal());
        session.publish(List.of(Encoded.builder("", record.signal()).build()));
        require(record.write(step));
    }

    /** A worker may be the first to record it. */
    private void recordIfDrained(OldParts parts) throws IOException, InterruptedException {
        lastArrivals = lastArrivals == null ? Deadline.in(MigrationWatch.LAST_ARRIVALS) : lastArrivals;
        if (lastArrivals.hasPassed() && QueueLoad.isIdle(session.calls, replacement, parts.consumed())) {
            require(record.write(MigrationStep.DRAINED));
            return;
        }
        QueueLoad load = QueueLoad.of(session.calls, parts.consumed());
        Set<String> strangers =
                OldConsumers.read(session, replacement, parts.consumed()).strangers();
        say("Waiting for " + old + ": " + count(load.ready(), "ready message") + ", "
                + count(load.consumers(), "consumer") + "."
                + (strangers.isEmpty()
                        ? ""
                        : " Stop those that do not know the new queue, on " + String.join(", ", strangers) + "."));
    }

    private boolean afterTheDrain(MigrationStep step, OldParts parts) throws IOException, InterruptedException {
        if (seenBy != null || lastArrivals != null) {
            seenBy = null;
            lastArrivals = null;
            session.done("Finished what " + old + " held at the switch.");
        }
        if (stays(step)) {
            if (letters.whyItStays(parts).isEmpty()) {
                letters.moveOwn(parts, false);
            }
            return true;
        }
        if (step == MigrationStep.DRAINED) {
            if (isUnused() && hasNoMoreToCome(parts)) {
                announce(MigrationStep.RETIRED);
                removal.disturbed();
                session.done("Retired " + old + ".");
            }
            return false;
        }
        return removal.tryOnce(parts);
    }

    private void say(String line) {
        session.say(old, line);
    }

    /** What comes back to an old queue that nobody consumes is moved to the new one afterwards. */
    private boolean hasNoMoreToCome(OldParts parts) throws IOException {
        List<String> holding = new ArrayList<>();
        for (Queue queue : parts.waiting()) {
            long ready = QueueLoad.of(session.calls, List.of(queue)).ready();
            if (ready > 0) {
                holding.add(count(ready, "message") + " in " + queue);
            }
        }
        QueueLoad load = QueueLoad.of(session.calls, parts.consumed());
        if (load.ready() > 0 && load.consumers() > 0) {
            holding.add(count(load.ready(), "message") + " in " + old);
        }
        if (!holding.isEmpty()) {
            say("Waiting for " + String.join(", ", holding) + ".");
        }
        return holding.isEmpty();
    }

    /** A guard against retiring too early. It cannot show that no publisher will ever address the old queue again. */
    private boolean isUnused() throws IOException, InterruptedException {
        if (!replacement.isAddressedDirectly()) {
            return true;
        }
        long now = session.management
                .details("queues", old.name())
                .path("message_stats")
                .path("publish")
                .asLong();
        if (now != received) {
            say(
                    received < 0
                            ? "Making sure that nothing is published to " + old + "."
                            : "Messages are still published to " + old
                                    + ". Waiting until their publishers know the new queue.");
            received = now;
            // A channel reports what it has published every five seconds, and the API takes that up within five more.
            unusedBy = Deadline.in(OldQueueRemoval.QUIET.multipliedBy(2));
        }
        return unusedBy.hasPassed();
    }

    private OldParts look() throws IOException, InterruptedException {
        return OldParts.read(session.management, replacement);
    }

    private static void require(Optional<AMQP.Channel.Close> refusal) throws IOException {
        if (refusal.isPresent()) {
            throw new IOException(refusal.get().getReplyText());
        }
    }
}
