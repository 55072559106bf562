package io.github.amqpcontract.client.topology;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.topology.TopologyDeclarer.ConnectionRefusal;
import io.github.amqpcontract.client.topology.TopologyDeclarer.Plan;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Declares a topology again when the broker may have lost it. What the broker refuses shows in health, and is tried again
 * until it is accepted. A part that makes the broker close the connection is left out from then on, so that the rest
 * works, and is tried again on a connection of its own.
 *
 * <p>Its monitor is held for a whole pass, and guards the fields that are not volatile. Health never waits for it.
 */
final class TopologyRepair {
    private static final Logger LOG = LoggerFactory.getLogger(TopologyRepair.class);
    private static final Backoff RETRIES = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(30));

    /** Whoever asked for the pass waits for it, so a longer one is an outage worth showing. */
    private static final long LONG_PASS_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Plan plan;
    private final ReconnectingConnection publishing;
    private final Runnable onChange;
    private final Map<Part, String> closingTheConnection = new LinkedHashMap<>();
    private final AtomicBoolean requested = new AtomicBoolean();
    private List<String> refusals = List.of();
    private int retries;
    private volatile @Nullable Future<?> nextRetry;
    private volatile @Nullable String refused;
    private volatile @Nullable Future<?> longPass;
    private volatile long passStarted;
    private volatile boolean stopped;

    TopologyRepair(Plan plan, ReconnectingConnection publishing, Runnable onChange) {
        this.plan = plan;
        this.publishing = publishing;
        this.onChange = onChange;
    }

    Plan plan() {
        return plan;
    }

    Health health() {
        String cause = refused;
        if (cause == null && longPass != null && System.nanoTime() - passStarted >= LONG_PASS_NANOS) {
            cause = "the topology is being declared again";
        }
        return Health.of(cause == null ? Health.State.RUNNING : Health.State.RECOVERING, cause);
    }

    void stop() {
        stopped = true;
        Future<?> retry = nextRetry;
        if (retry != null) {
            retry.cancel(false);
        }
    }

    void run(OpenConnection connection) {
        if (!plan.declares()) {
            return;
        }
        synchronized (this) {
            passStarted = System.nanoTime();
            Future<?> timer = Threads.after(LONG_PASS_NANOS, onChange);
            longPass = timer;
            try {
                pass(connection, this::closesTheConnection);
            } finally {
                longPass = null;
                timer.cancel(false);
                report();
            }
        }
        onChange.run();
    }

    /** Runs a pass in the background. Requests that come before it has ended share it. */
    void runSoon() {
        if (plan.declares() && requested.compareAndSet(false, true)) {
            Threads.BACKGROUND.execute(this::runRequested);
        }
    }

    private void runRequested() {
        try {
            OpenConnection shared = publishing.session();
            if (!stopped && shared != null && shared.blockedBy() == null) {
                run(shared);
            }
        } finally {
            requested.set(false);
        }
    }

    /** The broker treats all transient queues alike. */
    private boolean closesTheConnection(Part part) {
        return closingTheConnection.containsKey(part)
                || (RefusalTexts.isTransientQueue(part)
                        && closingTheConnection.keySet().stream().anyMatch(RefusalTexts::isTransientQueue));
    }

    /** Says whether it got to the end. */
    @CanIgnoreReturnValue
    private boolean pass(OpenConnection connection, Predicate<Part> skipped) {
        try (BrokerCalls calls = new BrokerCalls(connection, () -> {})) {
            refusals = new TopologyDeclarer(calls, plan, skipped).run();
            return true;
        } catch (ConnectionRefusal refusal) {
            closingTheConnection.put(refusal.part, String.valueOf(refusal.getMessage()));
        } catch (IOException | RuntimeException broken) {
            connection.drop("declaring the topology again", broken);
        }
        return false;
    }

    private void retry() {
        synchronized (this) {
            nextRetry = null;
            try {
                OpenConnection shared = publishing.session();
                if (stopped || refused == null || shared == null) {
                    return;
                }
                if (closingTheConnection.isEmpty() && shared.blockedBy() == null) {
                    pass(shared, part -> false);
                } else {
                    retryOnAnotherConnection();
                }
            } finally {
                report();
            }
        }
        onChange.run();
    }

    private void retryOnAnotherConnection() {
        try {
            OpenConnection another = publishing.openAnother("declaring");
            try {
                if (pass(another, part -> false)) {
                    closingTheConnection.clear();
                }
            } finally {
                another.close();
            }
        } catch (IOException unreachable) {
            LOG.debug("Cannot open a connection to declare on", unreachable);
        }
    }

    private void report() {
        List<String> all = new ArrayList<>(closingTheConnection.values());
        all.addAll(refusals);
        String before = refused;
        if (all.isEmpty()) {
            refused = null;
            retries = 0;
            if (before != null) {
                LOG.info("The topology is declared again");
            }
            return;
        }
        refused = "the broker refuses to declare the topology again: " + Text.printable(all.get(0));
        if (nextRetry == null && !stopped) {
            nextRetry =
                    Threads.after(RETRIES.after(++retries).toNanos(), () -> Threads.BACKGROUND.execute(this::retry));
        }
        if (before == null) {
            all.forEach(refusal -> LOG.warn("Cannot declare again: {}", Text.printable(refusal)));
        }
    }
}
