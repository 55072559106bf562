package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test on each {@link TestDatabase}, in a database of its own that has the tables and one named {@code effect}. */
@ParameterizedClass
@MethodSource("io.github.amqpcontract.jdbc.TestDatabase#chosen")
abstract class DatabaseTest {
    interface Work {
        void run(Connection connection) throws Exception;
    }

    @Parameter
    TestDatabase engine;

    DataSource database;
    Outbox outbox;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void createDatabase() throws SQLException {
        database = emptyDatabase();
        JdbcSchema.migrate(database).getOrThrow();
        execute("CREATE TABLE effect (id " + engine.identity() + ", what varchar(255) NOT NULL)");
        outbox = Outbox.of(database);
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    DataSource emptyDatabase() {
        DataSource source = engine.create();
        opened.push(() -> engine.drop(source));
        return source;
    }

    @CanIgnoreReturnValue
    <C extends AutoCloseable> C closeAfter(C resource) {
        opened.push(resource);
        return resource;
    }

    Connection begin() throws SQLException {
        Connection connection = database.getConnection();
        connection.setAutoCommit(false);
        return connection;
    }

    void commit(Work work) throws Exception {
        try (Connection connection = begin()) {
            work.run(connection);
            connection.commit();
        }
    }

    /** Commits entries {@code from} to {@code to} of an account, which is their ordering key. */
    void post(Event<Bank.Entry> event, String account, int from, int to) throws Exception {
        commit(connection -> {
            for (int number = from; number <= to; number++) {
                outbox.add(connection, Bank.entry(event, account, number), account)
                        .getOrThrow();
            }
        });
    }

    /** A dispatcher that polls and retries quickly. */
    OutboxDispatcher.Builder eager(Client client) {
        return outbox.dispatcher(client)
                .pollInterval(ofMillis(10))
                .backoff(ofMillis(5), ofMillis(20))
                .closeTimeout(ofMillis(100));
    }

    @CanIgnoreReturnValue
    OutboxDispatcher start(OutboxDispatcher.Builder builder) {
        return closeAfter(builder.start().getOrThrow());
    }

    void awaitBacklog(long pending, long parked) {
        eventually(() -> {
            Backlog backlog = outbox.backlog().getOrThrow();
            assertThat(List.of(backlog.pending(), backlog.parked()))
                    .as("%s", backlog)
                    .containsExactly(pending, parked);
        });
    }

    /** Waits until some transaction waits for another's lock. */
    void awaitBlockedTransaction() {
        awaitBlockedTransactions(1);
    }

    void awaitBlockedTransactions(int least) {
        eventually(() -> assertThat(engine.blockedTransactions(database)).isGreaterThanOrEqualTo(least));
    }

    void execute(String sql) throws SQLException {
        Transaction.run(database, session -> {
            session.execute(sql);
            return true;
        });
    }

    List<String> column(String query) throws SQLException {
        return Transaction.run(database, sql -> sql.query(query, row -> row.getString(1)));
    }

    List<String> effects() throws SQLException {
        return column("SELECT what FROM effect ORDER BY id");
    }

    /** A handler's write. */
    @CanIgnoreReturnValue
    static Result<Void, HandlerError> write(Connection connection, Object what) throws SQLException {
        new SqlSession(connection).update("INSERT INTO effect (what) VALUES (?)", what.toString());
        return Result.ok();
    }

    /** Takes the ids of all messages in the ledger queue. */
    static List<String> arrived(TestBroker broker) {
        return broker.takeAll("ledger").stream()
                .map(message -> message.messageId().orElseThrow())
                .toList();
    }

    static List<String> ids(String account, int from, int to) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(number -> account + number)
                .toList();
    }

    static Throwable defect(Result<?, ?> result) {
        assertThat(result).isInstanceOf(Result.Defect.class);
        return ((Result.Defect<?, ?>) result).cause();
    }

    static <E> E error(Result<?, E> result) {
        assertThat(result).isInstanceOf(Result.Err.class);
        return ((Result.Err<?, E>) result).error();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(10))
                .atMost(ofSeconds(60))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    /** Runs the task on a thread of its own. */
    static <T> Future<T> inBackground(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        Thread thread = new Thread(future);
        thread.setDaemon(true);
        thread.start();
        return future;
    }
}
