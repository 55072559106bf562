package io.github.amqpcontract.worker;

import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that makes a worker's calls to the broker: it subscribes, repairs and retires. It is no daemon, so a
 * running worker keeps the JVM alive. The monitor guards the wishes and answers, and is never held during a call.
 */
final class Supervisor {
    private static final Duration NEVER = Duration.ofDays(365);
    private static final Duration REPAIR_SPACING = Duration.ofMillis(500);

    private final Crew crew;
    private final List<Subscriber> subscribers;

    private boolean wanted = true;
    private long wish;
    private long answered;
    private boolean retired;
    private boolean stopped;

    private Deadline nextRepair = Deadline.in(Duration.ZERO);
    private boolean repairedThisRound;

    Supervisor(Crew crew, List<Subscriber> subscribers) {
        this.crew = crew;
        this.subscribers = subscribers;
    }

    void start() {
        Thread thread = Threads.named("supervisor").newThread(this::run);
        thread.setDaemon(false);
        thread.start();
    }

    /** Asks for the queues to be consumed, or not. */
    synchronized void want(boolean consuming) {
        wanted = consuming;
        retired = false;
        wish++;
        crew.wakeSupervisor();
    }

    /** Waits until it has acted on the latest wish. */
    synchronized void awaitAnswer(Deadline deadline) {
        long latest = wish;
        deadline.await(this, () -> answered >= latest || stopped);
    }

    /** Waits until no queue has a channel or a delivery under way, or until it is stopped. */
    synchronized boolean awaitRetired(Deadline deadline) {
        deadline.await(this, () -> retired || stopped);
        return retired;
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
        crew.wakeSupervisor();
    }

    private void run() {
        while (true) {
            boolean consuming;
            long seen;
            synchronized (this) {
                if (stopped) {
                    break;
                }
                consuming = wanted;
                seen = wish;
            }
            Deadline next = round(consuming);
            boolean allRetired = !consuming && subscribers.stream().allMatch(Subscriber::isRetired);
            crew.healthChanged();
            synchronized (this) {
                answered = seen;
                retired = allRetired && seen == wish;
                notifyAll();
            }
            crew.awaitWakeUp(next);
        }
        // A subscription may have been opening just as the drain gave up.
        subscribers.forEach(subscriber -> Threads.BACKGROUND.execute(subscriber.cutOff()));
    }

    private Deadline round(boolean consuming) {
        OpenConnection session = crew.setup.consuming().session();
        repairedThisRound = false;
        Deadline next = Deadline.in(NEVER);
        for (Subscriber subscriber : subscribers) {
            subscriber.reconcile(session, consuming, () -> repair(session));
            if (consuming && session != null) {
                next = subscriber.due().map(next::orEarlier).orElse(next);
            }
        }
        if (session != null && crew.repairWanted().get()) {
            if (nextRepair.hasPassed()) {
                repair(session);
            }
            next = next.orEarlier(nextRepair);
        }
        return next;
    }

    private void repair(@Nullable OpenConnection session) {
        if (session != null && !repairedThisRound) {
            repairedThisRound = true;
            crew.repairWanted().set(false);
            crew.setup.repair(session);
            nextRepair = Deadline.in(REPAIR_SPACING);
        }
    }
}
