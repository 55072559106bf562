package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.TaskSchedule;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A dispatcher's thread: claim, publish, wait for answers, settle, and again. */
public final class DispatchLoop implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger("io.github.amqpcontract.jdbc.OutboxDispatcher");

    /** Half of what a client lets be unconfirmed by default, so that publishing does not wait for room. */
    private static final long MAX_BYTES = 8 << 20;

    private static final Duration AFTER_FAILURE = Duration.ofMillis(250);

    private final Client client;
    private final DispatcherSettings settings;
    private final DispatchProgress progress;
    private final InFlightRows inFlight;
    private final RowLeases leases;
    private final TaskSchedule pruning;
    private final TaskSchedule renewal;
    private final TaskSchedule moving;
    private volatile boolean stopping;

    public DispatchLoop(DataSource source, Client client, DispatcherSettings settings) {
        this.client = client;
        this.settings = settings;
        this.progress = new DispatchProgress(
                System::nanoTime, settings.backoff().maxDelay().plus(settings.pollInterval()));
        this.inFlight = new InFlightRows(client, progress);
        this.leases = new RowLeases(source, settings, new PendingRowScan(inFlight.ids()::contains));
        this.pruning = new TaskSchedule(settings.keepSent().plus(settings.pollInterval()));
        this.renewal = new TaskSchedule(settings.lease().dividedBy(3));
        this.moving = new TaskSchedule(settings.pollInterval().dividedBy(2));
    }

    /** For any thread. */
    public void wake() {
        inFlight.wake();
    }

    /** As {@link #wake}, and it looks for scheduled rows that are due as well. For any thread. */
    public void wakeForScheduled() {
        moving.unfinished();
        wake();
    }

    /** For any thread. */
    public void stop() {
        stopping = true;
        inFlight.wake();
    }

    /** Its own trouble comes first, then its client's, then that of its publishes. For any thread. */
    public Health health() {
        return progress.loopTrouble().map(DispatchLoop::recovering).orElseGet(() -> {
            Health ofClient = client.health();
            if (ofClient.state() == Health.State.RUNNING) {
                return progress.publishTrouble()
                        .map(cause -> recovering(cause).counting(ofClient.unconfirmed(), 0))
                        .orElse(ofClient);
            }
            return ofClient.state() == Health.State.CLOSED
                    ? Health.of(Health.State.CLOSED, "its client is closed, so it can publish nothing")
                    : ofClient;
        });
    }

    private static Health recovering(String cause) {
        return Health.of(Health.State.RECOVERING, cause);
    }

    /** Only {@link #stop} ends it. */
    @Override
    public void run() {
        Throwable unexpected = null;
        while (!stopping) {
            try {
                if (unexpected != null) {
                    // An answer may have been lost, and its row would be held for ever. The leases run out instead.
                    inFlight.forgetAll();
                    Thread.sleep(failed(unexpected).toMillis());
                    unexpected = null;
                }
                inFlight.await(round().toNanos());
            } catch (InterruptedException stray) {
                // An interceptor or a driver left it. It is cleared now.
            } catch (RuntimeException | Error thrown) {
                // Memory may be short, so whatever can fail in turn is left to the next pass.
                unexpected = thrown;
            }
        }
        handBack();
    }

    private void handBack() {
        try {
            inFlight.windDown(settings.closeTimeout());
            List<Long> leased = List.copyOf(inFlight.ids());
            if (!leased.isEmpty()) {
                settle();
                leases.endIn(Duration.ZERO, leased);
            }
        } catch (SQLException | InterruptedException | RuntimeException failure) {
            LOG.warn(
                    "The outbox dispatcher stops with rows unsettled. They go out again when their leases end: {}",
                    StoredText.line(failure));
        }
    }

    /** Does all that needs the database, publishes what it claimed, and gives the longest wait before the next round. */
    private Duration round() {
        RowLeases.Claim claim;
        int room;
        boolean moved;
        try {
            settle();
            renew();
            room = room();
            claim = claim(room);
        } catch (SQLException | RuntimeException | Error failure) {
            return failed(failure);
        }
        claim.sequences().forEach(inFlight::start);
        try {
            prune();
            // After the claim, so that trouble with the table of scheduled messages does not stop the others.
            moved = room > 0 && moveDue();
        } catch (SQLException | RuntimeException | Error failure) {
            return failed(failure);
        }
        if (progress.roundSucceeded()) {
            LOG.info("The outbox dispatcher works again");
        }
        return claim.more() || moved ? Duration.ZERO : pause();
    }

    /** Gives the time to wait before trying again. */
    private Duration failed(Throwable failure) {
        if (progress.roundFailed(StoredText.line(failure))) {
            LOG.warn("The outbox dispatcher is held up, and keeps trying: {}", StoredText.line(failure));
        }
        return AFTER_FAILURE;
    }

    private Duration pause() {
        Duration untilRenewal = settings.lease().dividedBy(3);
        return inFlight.ids().isEmpty() || settings.pollInterval().compareTo(untilRenewal) < 0
                ? settings.pollInterval()
                : untilRenewal;
    }

    private void settle() throws SQLException {
        if (!inFlight.finished().isEmpty()) {
            progress.waitingFor("the database to mark rows");
            leases.settle(inFlight.finished());
            inFlight.forgetFinished();
        }
    }

    private void renew() throws SQLException {
        if (!inFlight.ids().isEmpty() && renewal.take()) {
            progress.waitingFor("the database to renew its leases");
            leases.endIn(settings.lease(), inFlight.ids());
        }
    }

    private void prune() throws SQLException {
        if (pruning.take()) {
            progress.waitingFor("the database to delete sent rows");
            if (leases.prune()) {
                pruning.unfinished();
            }
        }
    }

    /** Says whether any scheduled row has entered the outbox. */
    private boolean moveDue() throws SQLException {
        if (!moving.take()) {
            return false;
        }
        progress.waitingFor("the database to move scheduled rows");
        int moved = leases.moveDue();
        if (moved == settings.batchSize()) {
            moving.unfinished();
        }
        return moved > 0;
    }

    /** How many rows to claim now. One batch can be with the broker while the next is claimed. */
    private int room() {
        int room = Math.min(
                settings.batchSize(), 2 * settings.batchSize() - inFlight.ids().size());
        return room <= settings.batchSize() / 2 || inFlight.bytes() >= MAX_BYTES || !isWorthPublishing() ? 0 : room;
    }

    private RowLeases.Claim claim(int room) throws SQLException {
        if (room == 0) {
            return RowLeases.Claim.NOTHING;
        }
        progress.waitingFor("the database to claim rows");
        return leases.claim(new ClaimBatch(room, MAX_BYTES - inFlight.bytes()));
    }

    /**
     * Nothing is claimed for a broker that is away or blocked. A client that is recovering while it is connected may be
     * refused by one exchange only, and it takes a publish to find out that it is well again.
     */
    private boolean isWorthPublishing() {
        Health.State state = client.health().state();
        return state == Health.State.RUNNING
                || (state == Health.State.RECOVERING && client.broker().isPresent());
    }
}
