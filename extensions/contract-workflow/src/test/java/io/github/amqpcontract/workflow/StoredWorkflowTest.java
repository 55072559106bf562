package io.github.amqpcontract.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.workflow.store.InstanceRows;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test on each {@link WorkflowDatabase}, in tables of its own. */
@ParameterizedClass
@MethodSource("io.github.amqpcontract.workflow.WorkflowDatabase#chosen")
abstract class StoredWorkflowTest {
    @Parameter
    WorkflowDatabase engine;

    HikariDataSource database;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void createTables() {
        database = closeAfter(engine.open());
        JdbcSchema.migrate(database).getOrThrow();
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @CanIgnoreReturnValue
    <C extends AutoCloseable> C closeAfter(C resource) {
        opened.push(resource);
        return resource;
    }

    @CanIgnoreReturnValue
    <S> WorkflowRunner<S> run(Workflow<S> workflow) {
        return closeAfter(WorkflowRunner.of(workflow, database)
                .pollInterval(Duration.ofMillis(5))
                .start()
                .getOrThrow());
    }

    /** One attempt at a new message. */
    static <T> Result<Void, HandlerError> attempt(WorkflowRunner<?> runner, Source<T> source, T payload) {
        return attempt(runner, source, Delivery.of(source, payload).getOrThrow());
    }

    static <T> Result<Void, HandlerError> attempt(WorkflowRunner<?> runner, Source<T> source, Delivery<T> delivery) {
        try {
            return runner.handler(source).handle(delivery);
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }

    /** As a worker would, it tries a postponed message again, which uses no attempt. */
    static <T> Result<Void, HandlerError> outcomeOf(WorkflowRunner<?> runner, Source<T> source, T payload) {
        Result<Void, HandlerError> outcome;
        int tries = 0;
        do {
            outcome = attempt(runner, source, payload);
        } while (outcome.isErr() && error(outcome).isPostponement() && ++tries < 20);
        return outcome;
    }

    static <T> void deliver(WorkflowRunner<?> runner, Source<T> source, T payload) {
        outcomeOf(runner, source, payload).getOrThrow();
    }

    static void book(WorkflowRunner<?> runner, String parcel) {
        deliver(runner, ParcelDesk.BOOKED, new ParcelDesk.Booked(parcel, ParcelDesk.LONG));
    }

    void pass(Duration time) throws SQLException {
        Transaction.run(database, sql -> {
            new InstanceRows("shipping").makeOlder(sql, time);
            return true;
        });
    }

    /** What is in the outbox, as "pay P-1". */
    List<String> tasks() throws SQLException {
        return Transaction.run(
                database,
                sql -> sql.query("SELECT body FROM amqp_outbox ORDER BY id", row -> {
                    Encoded body = Encoded.builder("", "").body(row.getBytes(1)).build();
                    return ParcelDesk.TASK
                            .schema()
                            .decode(body)
                            .map(task -> task.what() + " " + task.parcel())
                            .recover(other -> new String(body.body(), UTF_8))
                            .getOrThrow();
                }));
    }

    static HandlerError error(Result<Void, HandlerError> outcome) {
        assertThat(outcome).isInstanceOf(Result.Err.class);
        return ((Result.Err<Void, HandlerError>) outcome).error();
    }

    static Throwable defect(Result<?, ?> outcome) {
        assertThat(outcome).isInstanceOf(Result.Defect.class);
        return ((Result.Defect<?, ?>) outcome).cause();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.with()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }

    static <T> Future<T> aside(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, work -> new Thread(work).start());
    }

    /** Waits until this many transactions hold a connection. */
    void awaitTransactions(int least) {
        eventually(() -> assertThat(database.getHikariPoolMXBean().getActiveConnections())
                .isGreaterThanOrEqualTo(least));
    }

    /** Stops one transition in the middle, while it holds its instance, until this is closed. */
    static final class Hold implements Consumer<String>, AutoCloseable {
        private final String transition;
        private final CompletableFuture<Void> entered = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();

        Hold(String transition) {
            this.transition = transition;
        }

        @Override
        public void accept(String running) {
            if (running.equals(transition) && entered.complete(null)) {
                released.join();
            }
        }

        void awaitEntered() {
            eventually(() -> assertThat(entered).isDone());
        }

        @Override
        public void close() {
            released.complete(null);
        }
    }
}
