package io.github.amqpcontract.workflow;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.client.watch.Enrolment;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.outbox.DispatchedDatabases;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.workflow.run.EventCounts;
import io.github.amqpcontract.workflow.run.MessageSteps;
import io.github.amqpcontract.workflow.run.RunnerParts;
import io.github.amqpcontract.workflow.run.StepWriter;
import io.github.amqpcontract.workflow.run.TimeoutLoop;
import io.github.amqpcontract.workflow.run.WatchedWorkflow;
import io.github.amqpcontract.workflow.store.InstanceKeys;
import io.github.amqpcontract.workflow.store.InstanceRows;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * Runs a workflow on a database: it gives a worker the handlers for its messages, and fires its timeouts. Steps add their
 * messages to the outbox, so <b>an outbox dispatcher must run on that database too</b>. Any number of runners may share a
 * workflow, in one process or many. A runner outlasts outages, and keeps the JVM alive until it is closed. Thread-safe.
 *
 * @param <S> the workflow's states
 */
public final class WorkflowRunner<S> implements AutoCloseable {
    private final RunnerParts<S> parts;
    private final DataSource dataSource;
    private final Inbox inbox;
    private final Duration pollInterval;
    private final Duration keepEnded;

    /** The monitor guards these builders, and each change of {@link #running}. */
    private final List<Worker.Builder> workers = new ArrayList<>();

    private volatile Optional<Running> running = Optional.empty();

    private record Running(TimeoutLoop timeouts, Enrolment enrolment) {}

    private WorkflowRunner(Builder<S> given) {
        Workflow<S> workflow = given.workflow;
        InstanceRows rows = new InstanceRows(workflow.name());
        this.parts = new RunnerParts<>(
                workflow,
                workflow.table(),
                rows,
                new StepWriter<>(workflow, workflow.table(), rows, given.outbox, given.keepEnded),
                new EventCounts(),
                given.afterCommit);
        this.dataSource = given.dataSource;
        this.inbox = given.inbox;
        this.pollInterval = given.pollInterval;
        this.keepEnded = given.keepEnded;
    }

    /** Begins a runner on this database, whose tables {@code JdbcSchema} makes. Give it a pool. */
    public static <S> Builder<S> of(Workflow<S> workflow, DataSource dataSource) {
        return new Builder<>(workflow, dataSource);
    }

    public Workflow<S> workflow() {
        return parts.workflow();
    }

    /**
     * Begins to fire timeouts, after {@link Builder#build} or {@link #close}, and otherwise does nothing. A Defect means
     * that the database is away or lacks the tables.
     */
    @CheckReturnValue
    public synchronized Result<WorkflowRunner<S>, ContractError> start() {
        if (running.isPresent()) {
            return Result.ok(this);
        }
        try {
            Transaction.run(dataSource, sql -> {
                SchemaVersion.require(sql, SchemaVersion.WORKFLOWS);
                return true;
            });
            if (!new DispatchedDatabases(dataSource).addDispatcher()) {
                return Result.err(ContractError.of(List.of(Problem.of(
                        "dataSource",
                        "gives different threads different databases, and a runner fires the timeouts of only one."
                                + " Start a runner for each, on that database's own DataSource."))));
            }
            TimeoutLoop timeouts = new TimeoutLoop(parts, dataSource, pollInterval, keepEnded);
            timeouts.start();
            Enrolment enrolment = Enrolment.of(new WatchedWorkflow(parts, dataSource, timeouts));
            workers.forEach(enrolment::follow);
            running = Optional.of(new Running(timeouts, enrolment));
            return Result.ok(this);
        } catch (SQLException | RuntimeException | OutOfMemoryError failure) {
            return Result.defect(failure);
        }
    }

    /** Gives each of the workflow's sources its handler, and returns the builder. */
    @CanIgnoreReturnValue
    public synchronized Worker.Builder addTo(Worker.Builder worker) {
        if (worker != null) {
            workflow().sources().forEach(source -> add(worker, source));
            workers.add(worker);
            running.ifPresent(now -> now.enrolment().follow(worker));
        }
        return worker;
    }

    /** The committed state of the instance with this key, also if it has ended. One that cannot be read is a Defect. */
    @CheckReturnValue
    public Result<Optional<S>, Void> find(Object key) {
        return Transaction.attempt(dataSource, sql -> {
            String text = InstanceKeys.textOf(key)
                    .mapErr(problem -> "The key " + problem + ".")
                    .getOrThrow();
            return parts.rows().read(sql, text).map(row -> parts.stateOf(row).getOrThrow());
        });
    }

    /** Each state that has instances: see {@link WorkflowTable#counts()}. */
    @CheckReturnValue
    public Result<List<StateCount>, Void> counts() {
        return WorkflowTable.of(dataSource).counts(workflow().name());
    }

    /** The instances that have been in this state for at least this long, the oldest first, and at most this many. */
    @CheckReturnValue
    public Result<List<WorkflowInstance>, Void> oldest(Class<? extends S> state, Duration age, int limit) {
        if (state == null || !workflow().states().contains(state.getSimpleName())) {
            return Result.defect(new IllegalArgumentException(
                    state + " is not one of the states " + workflow().states() + "."));
        }
        return WorkflowTable.of(dataSource).oldest(workflow().name(), state.getSimpleName(), age, limit);
    }

    /** How often this has happened in this runner. */
    public long count(WorkflowEvent event) {
        return parts.counts().get(event);
    }

    /**
     * {@code RECOVERING} while the database fails its timeouts, and {@code DEGRADED} while no dispatcher takes the outbox's
     * messages. Its handlers show in their worker's health.
     */
    public Health health() {
        return running.map(now -> now.timeouts().health()).orElseGet(() -> Health.of(Health.State.CLOSED, null));
    }

    /** Fires no further timeouts, and waits up to 10 s for those that have begun. Its handlers go on working. */
    @Override
    public synchronized void close() {
        running.ifPresent(now -> {
            now.enrolment().close();
            now.timeouts().stop();
        });
        running = Optional.empty();
    }

    <T> Handler<T> handler(Source<T> source) {
        return new MessageSteps<>(parts, source, parts.table().key(source).orElseThrow(), inbox);
    }

    private <T> void add(Worker.Builder worker, Source<T> source) {
        worker.handle(source, handler(source));
    }

    /**
     * Builds a {@link WorkflowRunner}. {@link #start} reports bad values. Not thread-safe.
     *
     * @param <S> the workflow's states
     */
    public static final class Builder<S> {
        private final Workflow<S> workflow;
        private final DataSource dataSource;
        private Inbox inbox;
        private Outbox outbox;
        private Duration keepEnded = Duration.ofDays(30);
        private Duration pollInterval = Duration.ofMillis(100);
        private Runnable afterCommit = () -> {};

        private Builder(Workflow<S> workflow, DataSource dataSource) {
            this.workflow = workflow;
            this.dataSource = dataSource;
            this.inbox = Inbox.of(dataSource);
            this.outbox = Outbox.of(dataSource);
        }

        /** An inbox on the same database, for its retention or a framework's transactions. */
        public Builder<S> inbox(Inbox inbox) {
            this.inbox = inbox;
            return this;
        }

        /** An outbox on the same database, for its limits or its trace headers. */
        public Builder<S> outbox(Outbox outbox) {
            this.outbox = outbox;
            return this;
        }

        /** How long an ended instance is kept; default 30 days. After that its key is unknown, and can start again. */
        public Builder<S> keepEnded(Duration retention) {
            keepEnded = retention;
            return this;
        }

        /** How often it looks for timeouts that are due; default 100 ms. */
        public Builder<S> pollInterval(Duration interval) {
            pollInterval = interval;
            return this;
        }

        /** Runs after each step has committed, on its thread. With {@code dispatcher::wake}, messages wait for no poll. */
        public Builder<S> afterCommit(Runnable listener) {
            afterCommit = listener;
            return this;
        }

        /** As {@link #build}, and then {@link WorkflowRunner#start()}. */
        @CheckReturnValue
        public Result<WorkflowRunner<S>, ContractError> start() {
            return build().flatMap(WorkflowRunner::start);
        }

        /**
         * A runner that fires no timeouts yet, and has not touched the database. An Err lists the mistakes of the
         * workflow and the options.
         */
        @CheckReturnValue
        public Result<WorkflowRunner<S>, ContractError> build() {
            OptionProblems problems = new OptionProblems();
            problems.given("workflow", workflow);
            problems.given("dataSource", dataSource);
            problems.given("inbox", inbox);
            problems.given("outbox", outbox);
            problems.given("afterCommit", afterCommit);
            if (problems.positive("keepEnded", keepEnded)) {
                problems.require(keepEnded.compareTo(SqlSession.LONGEST) <= 0, "keepEnded", "is over 100 years.");
            }
            problems.positive("pollInterval", pollInterval);
            Result<?, ContractError> checked = workflow == null ? Result.ok() : workflow.check();
            if (checked instanceof Result.Err<?, ContractError> mistakes) {
                problems.addAll(mistakes.error().problems());
            }
            return problems.list().isEmpty()
                    ? checked.map(sound -> new WorkflowRunner<>(this))
                    : Result.err(ContractError.of(problems.list()));
        }
    }
}
