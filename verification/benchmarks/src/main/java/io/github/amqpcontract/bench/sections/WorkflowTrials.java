package io.github.amqpcontract.bench.sections;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;
import io.github.amqpcontract.workflow.WorkflowTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** One schema with the instances that take steps, and others that only wait. Each trial gives its rate a second. */
final class WorkflowTrials implements AutoCloseable {
    public record Nudge(int instance) {}

    public sealed interface Side {}

    public record Left(int instance) implements Side {}

    public record Right(int instance) implements Side {}

    private static final int ACTIVE = 3_000;
    private static final int CONCURRENCY = 8;
    private static final Duration DAY = Duration.ofDays(1);
    private static final Queue NUDGES =
            Queue.classic("nudges").retry(Retry.immediateRequeue()).deadLetterQueue();
    private static final Command<Nudge> NUDGE = Command.of(NUDGES, Nudge.class);
    private static final Contract CONTRACT = Contract.of(NUDGE);

    private static final Workflow<Side> SWING = Workflow.of("swing", Side.class)
            .key(NUDGE, Nudge::instance)
            .start(NUDGE, nudge -> swing(new Left(nudge.instance()), nudge.instance()))
            .on(Left.class, NUDGE, (left, nudge) -> swing(new Right(left.instance()), left.instance()))
            .on(Right.class, NUDGE, (right, nudge) -> swing(new Left(right.instance()), right.instance()))
            .onTimeout(Left.class, left -> swing(new Right(left.instance()), left.instance()))
            .onTimeout(Right.class, right -> swing(new Left(right.instance()), right.instance()));

    /** The server makes the rows, as starting a million would take minutes. */
    private static final String INSTANCES = """
            INSERT INTO amqp_workflow (workflow, instance_key, state, body, entered_at, due_at)
            SELECT 'swing', n, 'Left', convert_to('{"type":"Left","instance":' || n || '}', 'UTF8'),
                   now() - n * interval '1 ms', now() + interval '1 day' - n * interval '1 ms'
            FROM generate_series(0, %d) n""";

    private final BenchEnvironment bench;
    private final HikariDataSource pool;

    WorkflowTrials(BenchEnvironment bench, Postgres postgres, int waiting) throws SQLException {
        this.bench = bench;
        pool = Postgres.pool(postgres.newSchema(), CONCURRENCY + 2);
        JdbcSchema.migrate(pool).getOrThrow();
        execute(INSTANCES.formatted(ACTIVE + waiting - 1));
        execute("CREATE TABLE account (id int PRIMARY KEY, nudges int NOT NULL DEFAULT 0)");
        execute("INSERT INTO account SELECT generate_series(0, " + ACTIVE + ")");
        execute("VACUUM ANALYZE amqp_workflow, account");
        execute("CHECKPOINT");
    }

    double inboxHandler(int messages) throws Exception {
        Outbox outbox = Outbox.of(pool);
        Handler<Nudge> handler = Inbox.of(pool).once((delivery, connection) -> {
            try (PreparedStatement update =
                    connection.prepareStatement("UPDATE account SET nudges = nudges + 1 WHERE id = ?")) {
                update.setInt(1, delivery.payload().instance());
                update.executeUpdate();
            }
            return Handler.after(outbox.add(connection, NUDGE, delivery.payload()));
        });
        return consume(messages, Worker.builder(CONTRACT).handle(NUDGE, handler));
    }

    double steps(int messages) throws Exception {
        try (WorkflowRunner<Side> runner =
                WorkflowRunner.of(SWING, pool).start().getOrThrow()) {
            return consume(messages, runner.addTo(Worker.builder(CONTRACT)));
        }
    }

    double timeouts(int wanted) throws Exception {
        int due = Math.min(wanted, ACTIVE);
        execute("UPDATE amqp_workflow SET due_at = now() WHERE workflow = 'swing'"
                + " AND instance_key = ANY (ARRAY(SELECT generate_series(0, " + (due - 1) + ")::text))");
        var fired = new ArrivalCounter(due);
        var number = new AtomicInteger();
        try (WorkflowRunner<Side> runner = WorkflowRunner.of(SWING, pool)
                .afterCommit(() -> fired.add(number.getAndIncrement()))
                .build()
                .getOrThrow()) {
            long start = System.nanoTime();
            runner.start().getOrThrow();
            fired.await();
            return rate(due, start);
        }
    }

    void count() {
        WorkflowTable.of(pool).counts().getOrThrow();
    }

    void list() {
        WorkflowTable.of(pool).oldest("swing", "Left", Duration.ZERO, 100).getOrThrow();
    }

    @Override
    public void close() {
        pool.close();
    }

    private static Step<Side> swing(Side next, int instance) {
        return Step.to(next).send(NUDGE.message(new Nudge(instance))).timeout(DAY);
    }

    /** The queue is full before the worker starts. No dispatcher runs, so what the handlers send stays in the outbox. */
    private double consume(int messages, Worker.Builder builder) throws Exception {
        try (var queues = bench.declare(CONTRACT);
                Client client =
                        Client.builder(CONTRACT).uri(bench.uri()).connect().getOrThrow()) {
            client.publishAll(IntStream.range(0, messages)
                            .mapToObj(number -> NUDGE.message(new Nudge(number % ACTIVE)))
                            .toList())
                    .forEach(Result::getOrThrow);
            var handled = new ArrivalCounter(messages);
            var number = new AtomicInteger();
            builder.uri(bench.uri())
                    .defaultOptions(options -> options.concurrency(CONCURRENCY))
                    .use((delivery, next) -> {
                        Result<Void, HandlerError> outcome = next.apply(delivery);
                        if (outcome.isOk()) {
                            handled.add(number.getAndIncrement());
                        }
                        return outcome;
                    });
            try (Worker worker = builder.start().getOrThrow()) {
                long start = System.nanoTime();
                int before = number.get();
                handled.await();
                return rate(messages - before, start);
            }
        }
    }

    private double rate(int done, long start) throws SQLException {
        double rate = done * 1e9 / (System.nanoTime() - start);
        execute("TRUNCATE amqp_outbox, amqp_outbox_key, amqp_inbox");
        return rate;
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
