package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.TaskSchedule;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A dispatcher's thread: claim, publish, wait for answers, settle, and again. */
public final class DispatchLoop implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger("io.github.amqpcontract.jdbc.OutboxDispatcher");

    /** Half of what a client lets be unconfirmed by default, so that publishing does not wait for room. */
    private static final long MAX_BYTES = 8 << 20;

    private static final Duration AFTER_DATABASE_FAILURE = Duration.ofMillis(250);

    private final Client client;
    private final DispatcherSettings settings;
    private final InFlightRows flights;
    private final RowLeases leases;
    private final TaskSchedule pruning;
    private final TaskSchedule renewal;
    private volatile boolean stopping;
    private volatile @Nullable String trouble;

    public DispatchLoop(DataSource source, Client client, DispatcherSettings settings) {
        this.client = client;
        this.settings = settings;
        this.flights = new InFlightRows(client);
        this.leases = new RowLeases(source, settings, new PendingRowScan(flights.ids()::contains));
        this.pruning = new TaskSchedule(settings.keepSent().plus(settings.pollInterval()));
        this.renewal = new TaskSchedule(settings.lease().dividedBy(3));
    }

    /** For any thread. */
    public void wake() {
        flights.wake();
    }

    /** For any thread. */
    public void stop() {
        stopping = true;
        flights.wake();
    }

    /** Why the last round failed, if it did. For any thread. */
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public void run() {
        try {
            while (!stopping) {
                flights.await(round().toNanos());
            }
            flights.windDown(settings.closeTimeout());
            List<Long> leased = List.copyOf(flights.ids());
            if (!leased.isEmpty()) {
                settle();
                leases.endIn(Duration.ZERO, leased);
            }
        } catch (SQLException | InterruptedException failure) {
            LOG.warn(
                    "The outbox dispatcher stops with rows unsettled. They go out again when their leases end: {}",
                    StoredText.line(failure));
        }
    }

    /** Does all that needs the database, and gives the longest time to wait before the next round. */
    private Duration round() {
        try {
            settle();
            if (!flights.ids().isEmpty() && renewal.take()) {
                leases.endIn(settings.lease(), flights.ids());
            }
            boolean more = claim();
            if (pruning.take() && leases.prune()) {
                pruning.unfinished();
            }
            if (trouble != null) {
                LOG.info("The outbox dispatcher works again");
                trouble = null;
            }
            return more ? Duration.ZERO : pause();
        } catch (SQLException | RuntimeException | OutOfMemoryError failure) {
            if (trouble == null) {
                LOG.warn("The outbox dispatcher is held up, and keeps trying: {}", StoredText.line(failure));
            }
            trouble = StoredText.line(failure);
            return AFTER_DATABASE_FAILURE;
        }
    }

    private Duration pause() {
        Duration untilRenewal = settings.lease().dividedBy(3);
        return flights.ids().isEmpty() || settings.pollInterval().compareTo(untilRenewal) < 0
                ? settings.pollInterval()
                : untilRenewal;
    }

    private void settle() throws SQLException {
        if (!flights.finished().isEmpty()) {
            leases.settle(flights.finished());
            flights.forgetFinished();
        }
    }

    /** One batch can be with the broker while the next is claimed. Nothing is claimed for a broker that is away. */
    private boolean claim() throws SQLException {
        int room = Math.min(
                settings.batchSize(), 2 * settings.batchSize() - flights.ids().size());
        if (room <= settings.batchSize() / 2
                || flights.bytes() >= MAX_BYTES
                || client.health().state() != Health.State.RUNNING) {
            return false;
        }
        RowLeases.Claim claim = leases.claim(new ClaimBatch(room, MAX_BYTES - flights.bytes()));
        claim.runs().forEach(flights::start);
        return claim.more();
    }
}
