package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.RollbackException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** An optimistic-locking failure gets a few quick tries, and then follows the queue's {@code Retry}. */
@AmqpTest
class StaleVersionTest extends DatabaseTest {
    @Test
    void aMessageThatIsAlwaysStaleUsesItsAttemptsAndIsDeadLettered(TestBroker broker) throws Exception {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        closeAfter(broker.start(Worker.builder(Bank.CONTRACT)
                .handle(Bank.BOOK, Inbox.of(database).once((delivery, connection) -> {
                    attempts.add(delivery.attempt());
                    write(connection, "partial");
                    throw new RollbackException(new OptimisticLockException("version 7 is stale"));
                }))));

        broker.publish(Bank.POSTED, new Bank.Entry("a", 1));

        assertThat(broker.awaitDeadLetter(Bank.BOOK).reason()).contains("version 7 is stale");
        assertThat(attempts).containsExactly(1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2);
        assertThat(effects()).isEmpty();
    }

    @Test
    void aBacklogOfChangesToOneRowDeadLettersNothing(TestBroker broker) throws Exception {
        execute("CREATE TABLE counter (id integer PRIMARY KEY, version integer NOT NULL)");
        execute("INSERT INTO counter VALUES (1, 0)");
        broker.declare(Bank.CONTRACT);
        for (int number = 1; number <= 100; number++) {
            broker.publish(Bank.POSTED, new Bank.Entry("a", number));
        }

        closeAfter(broker.start(Worker.builder(Bank.CONTRACT)
                .handle(Bank.BOOK, Inbox.of(database).once((delivery, connection) -> {
                    SqlSession sql = new SqlSession(connection);
                    long version = sql.numbers("SELECT version FROM counter").get(0);
                    String change = "UPDATE counter SET version = version + 1 WHERE id = 1 AND version = ?";
                    if (sql.update(change, version) == 0) {
                        throw new OptimisticLockException();
                    }
                    return Result.ok();
                }))));
        broker.awaitIdle(Bank.BOOK);

        assertThat(column("SELECT version FROM counter")).containsExactly("100");
        assertThat(broker.depth("ledger.dlq")).isZero();
    }
}
