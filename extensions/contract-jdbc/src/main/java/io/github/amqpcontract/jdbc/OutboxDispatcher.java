package io.github.amqpcontract.jdbc;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.watch.Enrolment;
import io.github.amqpcontract.jdbc.outbox.DispatchLoop;
import io.github.amqpcontract.jdbc.outbox.DispatchedDatabases;
import io.github.amqpcontract.jdbc.outbox.DispatcherSettings;
import io.github.amqpcontract.jdbc.outbox.WatchedOutbox;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Publishes an outbox's rows, and marks each once the broker has confirmed it. Any number may run on one outbox, in one
 * process or many. It outlasts outages of the broker and the database, and its thread keeps the JVM alive until it is
 * closed. Thread-safe.
 */
public final class OutboxDispatcher implements AutoCloseable {
    /** What closing allows for the last two transactions. */
    private static final Duration LAST_WRITES = Duration.ofSeconds(5);

    private final DispatchLoop loop;
    private final Thread thread;
    private final Enrolment enrolment;
    private final Duration closeTimeout;
    private volatile boolean closing;

    private OutboxDispatcher(DataSource dataSource, Client client, DispatcherSettings settings) {
        this.loop = new DispatchLoop(dataSource, client, settings);
        this.closeTimeout = settings.closeTimeout();
        this.thread = new Thread(loop, "amqp-outbox-dispatcher");
        thread.setDaemon(false);
        this.enrolment = Enrolment.of(new WatchedOutbox(dataSource, loop::wakeForScheduled));
        enrolment.follow(client);
    }

    /** Looks for rows now, not at the next poll. Call it after a commit, where that delay matters. */
    public void wake() {
        loop.wake();
    }

    /**
     * {@code RECOVERING} while the database fails it, while the database or an interceptor has kept it waiting for 5 s, or
     * while the broker has taken none of its rows for 5 s. Otherwise it is its client's state, until it closes.
     */
    public Health health() {
        if (!thread.isAlive()) {
            return Health.of(Health.State.CLOSED, null);
        }
        return closing ? Health.of(Health.State.DRAINING, null) : loop.health();
    }

    /**
     * Publishes nothing further, waits up to the {@code closeTimeout} for confirms, marks those rows and hands the rest
     * back. It leaves the client open: close that afterwards. Closing again does nothing.
     */
    @Override
    public void close() {
        closing = true;
        enrolment.close();
        loop.stop();
        try {
            thread.join(closeTimeout.plus(LAST_WRITES).toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Builds an {@link OutboxDispatcher}. {@link #start} reports bad values. Not thread-safe. */
    public static final class Builder {
        private static final Duration INSTANT = Duration.ofMillis(1);
        private static final Duration DAY = Duration.ofDays(1);

        private final DataSource dataSource;
        private final DispatchedDatabases databases;
        private final Client client;
        private int batchSize = 500;
        private Duration pollInterval = Duration.ofMillis(100);
        private Duration lease = Duration.ofSeconds(15);
        private Duration initialDelay = Duration.ofMillis(500);
        private Duration maxDelay = Duration.ofMinutes(1);
        private int parkAfter = 10;
        private Duration keepSent = DAY;
        private Duration closeTimeout = Duration.ofSeconds(5);

        Builder(DataSource dataSource, DispatchedDatabases databases, Client client) {
            this.databases = databases;
            this.dataSource = dataSource;
            this.client = client;
        }

        /** The most rows in one claim, up to 5,000; default 500. Twice as many can be unconfirmed. */
        public Builder batchSize(int rows) {
            batchSize = rows;
            return this;
        }

        /** How often an idle dispatcher looks for rows; default 100 ms. */
        public Builder pollInterval(Duration interval) {
            pollInterval = interval;
            return this;
        }

        /**
         * How long rows stay with a dispatcher that has died or frozen; default 15 s, at least 100 ms. A living one
         * renews it. If it is shorter than the process's pauses, messages repeat more, but stay in order.
         */
        public Builder lease(Duration time) {
            lease = time;
            return this;
        }

        /** A failing row's waits, which double with jitter; default 500 ms to 1 minute. */
        public Builder backoff(Duration initial, Duration max) {
            initialDelay = initial;
            maxDelay = max;
            return this;
        }

        /**
         * Parks a row that was unroutable, refused or invalid this many times; default 10. Timeouts, lost connections
         * and nacks never count.
         */
        public Builder parkAfter(int refusals) {
            parkAfter = refusals;
            return this;
        }

        /** How long a sent row stays before the dispatcher deletes it; default 1 day. May be zero. */
        public Builder keepSent(Duration retention) {
            keepSent = retention;
            return this;
        }

        /** How long closing waits for confirms; default 5 s. A database that does not answer may add 5 s. */
        public Builder closeTimeout(Duration timeout) {
            closeTimeout = timeout;
            return this;
        }

        /** Starts it. An Err lists bad options; a Defect means that the database is away or lacks the tables. */
        @CheckReturnValue
        public Result<OutboxDispatcher, ContractError> start() {
            List<ContractError.Problem> problems = new ArrayList<>();
            if (client == null) {
                problems.add(ContractError.Problem.of("client", "is null. Give the dispatcher a connected client."));
            }
            check(problems, "batchSize", batchSize, 1, 5000);
            check(problems, "pollInterval", pollInterval, INSTANT, DAY);
            check(problems, "lease", lease, Duration.ofMillis(100), DAY);
            check(problems, "backoff.initial", initialDelay, INSTANT, DAY);
            check(problems, "backoff.max", maxDelay, Objects.requireNonNullElse(initialDelay, INSTANT), DAY);
            check(problems, "parkAfter", parkAfter, 1, Integer.MAX_VALUE);
            check(problems, "keepSent", keepSent, Duration.ZERO, SqlSession.LONGEST);
            check(problems, "closeTimeout", closeTimeout, Duration.ZERO, DAY);
            if (!problems.isEmpty()) {
                return Result.err(ContractError.of(problems));
            }
            Retry backoff = Retry.ttlBackoff().initialDelay(initialDelay).maxDelay(maxDelay);
            try {
                Transaction.run(dataSource, sql -> {
                    SchemaVersion.require(sql, 1);
                    return true;
                });
                if (!databases.addDispatcher()) {
                    return Result.err(ContractError.of(
                            List.of(ContractError.Problem.of("dataSource", DispatchedDatabases.ROUTES))));
                }
                var settings = new DispatcherSettings(
                        batchSize,
                        pollInterval,
                        lease,
                        backoff,
                        parkAfter,
                        keepSent,
                        closeTimeout,
                        client.defaultExpiration().orElse(null));
                OutboxDispatcher dispatcher = new OutboxDispatcher(dataSource, client, settings);
                dispatcher.thread.start();
                return Result.ok(dispatcher);
            } catch (SQLException | RuntimeException | Error failure) {
                return Result.defect(failure);
            }
        }

        private static <V extends Comparable<V>> void check(
                List<ContractError.Problem> problems, String option, @Nullable V value, V least, V most) {
            if (value == null || value.compareTo(least) < 0 || value.compareTo(most) > 0) {
                problems.add(ContractError.Problem.of(
                        option, "is " + value + ". It must be from " + least + " to " + most + "."));
            }
        }
    }
}
