package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test's own database stands for another service's, whose tables a second service can see behind its empty schema. */
@AmqpTest
class SearchPathTest extends DatabaseTest {
    private DataSource billing;

    @BeforeEach
    void createSchemaInFront() throws Exception {
        billing = engine.inFrontOf(database);
        if (billing instanceof AutoCloseable pool) {
            closeAfter(pool);
        }
    }

    @Test
    void migrateMakesTablesInTheCurrentSchemaAndMessagesLandThere() throws Exception {
        JdbcSchema.migrate(billing).getOrThrow();

        try (Transaction transaction = Transaction.begin(billing)) {
            outbox.add(transaction.connection(), Bank.entry(Bank.POSTED, "a", 1), "a")
                    .getOrThrow();
            transaction.commit();
        }

        assertThat(Outbox.of(billing).backlog().getOrThrow().pending()).isEqualTo(1);
        assertThat(outbox.backlog().getOrThrow().pending()).isZero();
    }

    @Test
    void withNoTablesOfItsOwnAServiceWritesNoneOfTheOthers() throws Throwable {
        List<Function<Connection, Result<?, ?>>> writes = List.of(
                connection -> outbox.add(connection, Bank.entry(Bank.POSTED, "a", 1)),
                connection -> outbox.add(connection, Bank.entry(Bank.POSTED, "a", 1), "a"),
                connection ->
                        outbox.add(connection, Bank.entry(Bank.POSTED, "a", 1).delay(Duration.ofDays(1))),
                connection -> outbox.cancel(connection, Bank.POSTED, "a1"));
        for (Function<Connection, Result<?, ?>> write : writes) {
            try (Transaction transaction = Transaction.begin(billing)) {
                assertThat(defect(write.apply(transaction.connection()))).hasMessageContaining("amqp_");
            }
        }

        Delivery<Bank.Entry> delivery =
                Delivery.of(Bank.BOOK, new Bank.Entry("a", 1)).getOrThrow();
        assertThat(List.of(
                        Inbox.of(billing)
                                .<Bank.Entry>once((message, connection) -> Result.ok())
                                .handle(delivery),
                        Inbox.of(billing)
                                .<Bank.Entry>onceInBatch((messages, connection) -> Result.ok())
                                .handle(List.of(
                                        delivery,
                                        Delivery.of(Bank.BOOK, new Bank.Entry("a", 2))
                                                .getOrThrow()))))
                .allMatch(outcome -> error(outcome).isPostponement());
    }

    @Test
    void withNoTablesOfItsOwnAServiceReadsNoneOfTheOthers(TestBroker broker) {
        Outbox own = Outbox.of(billing);
        Source<Bank.Entry> history = Bank.POSTED.consumedBy(Queue.stream("history"));

        assertThat(List.<Result<?, ?>>of(
                        own.backlog(),
                        own.releaseAll(),
                        own.prune(Duration.ZERO),
                        Inbox.of(billing).prune(),
                        OffsetStore.of(billing).reader("totals", history).offset(),
                        own.dispatcher(broker.client(Bank.CONTRACT)).start().map(this::closeAfter)))
                .allMatch(Result::isDefect);
    }
}
