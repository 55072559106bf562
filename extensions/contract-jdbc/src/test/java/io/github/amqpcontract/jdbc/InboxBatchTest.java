package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A batch in the inbox. */
@AmqpTest
class InboxBatchTest extends DatabaseTest {
    private final List<List<String>> batches = new CopyOnWriteArrayList<>();

    @Test
    void leavesOutRepeatsOfEarlierBatchesOfSingleMessagesAndWithinTheBatch() throws Throwable {
        BatchHandler<Bank.Entry> handler = Inbox.of(database).onceInBatch(InboxBatchTest::key, this::writeAll);
        Inbox.of(database)
                .once(InboxBatchTest::key, (delivery, connection) -> write(connection, delivery.payload()))
                .handle(deliveries(1).get(0))
                .getOrThrow();

        handler.handle(deliveries(3, 1, 2, 3)).getOrThrow();
        handler.handle(deliveries(2, 4)).getOrThrow();
        handler.handle(deliveries(4, 1)).getOrThrow();

        assertThat(batches).containsExactly(List.of("a3", "a2"), List.of("a4"));
        assertThat(effects()).containsExactly("a1", "a3", "a2", "a4");
    }

    @Test
    void aFailureRollsBackEveryWriteAndRecord() throws Throwable {
        BatchHandler<Bank.Entry> failing = Inbox.of(database)
                .onceInBatch(
                        InboxBatchTest::key,
                        (deliveries, connection) ->
                                writeAll(deliveries, connection).flatMap(none -> Handler.retry("later")));
        assertThat(error(failing.handle(deliveries(1, 2))).isRetryable()).isTrue();
        assertThat(effects()).isEmpty();

        Inbox.of(database)
                .onceInBatch(InboxBatchTest::key, this::writeAll)
                .handle(deliveries(1, 2))
                .getOrThrow();

        assertThat(effects()).containsExactly("a1", "a2");
    }

    @Test
    void batchesThatShareMessagesInOppositeOrdersDoNotDeadlock() throws Exception {
        BatchHandler<Bank.Entry> handler = Inbox.of(database).onceInBatch(InboxBatchTest::key, this::writeAll);
        CyclicBarrier together = new CyclicBarrier(2);
        for (int round = 0; round < 3; round++) {
            int first = 1 + 600 * round;
            List<Future<Result<Void, HandlerError>>> workers = Stream.of(
                            deliveries(
                                    IntStream.range(0, 600).map(i -> first + i).toArray()),
                            deliveries(IntStream.range(0, 600)
                                    .map(i -> first + 599 - i)
                                    .toArray()))
                    .map(batch -> inBackground(() -> {
                        together.await();
                        try {
                            return handler.handle(batch);
                        } catch (Throwable thrown) {
                            return Result.<Void, HandlerError>defect(thrown);
                        }
                    }))
                    .toList();
            for (Future<Result<Void, HandlerError>> worker : workers) {
                worker.get().getOrThrow();
            }
        }
        assertThat(effects()).containsExactlyInAnyOrderElementsOf(ids("a", 1, 1800));
    }

    @Test
    void aPoisonMessageCostsOnlyItself(TestBroker broker) throws Exception {
        execute("ALTER TABLE effect ADD CHECK (what <> 'x1')");
        Client client = broker.client(Bank.CONTRACT);
        for (int number = 1; number <= 20; number++) {
            client.publish(Bank.entry(Bank.POSTED, "a", number)).getOrThrow();
            client.publish(Bank.entry(Bank.POSTED, "a", number)).getOrThrow();
        }
        client.publish(Bank.entry(Bank.POSTED, "x", 1).messageId("poison")).getOrThrow();

        broker.start(Worker.builder(Bank.CONTRACT)
                .handleBatch(
                        Bank.BOOK,
                        Inbox.of(database).onceInBatch(this::writeAll),
                        options -> options.batch(41, Duration.ofSeconds(1))));

        assertThat(broker.take("ledger.dlq", 1).get(0).messageId()).contains("poison");
        eventually(() -> assertThat(effects()).containsExactlyInAnyOrderElementsOf(ids("a", 1, 20)));
    }

    private Result<Void, HandlerError> writeAll(List<Delivery<Bank.Entry>> deliveries, Connection connection)
            throws SQLException {
        batches.add(deliveries.stream().map(InboxBatchTest::key).toList());
        for (Delivery<Bank.Entry> delivery : deliveries) {
            write(connection, delivery.payload());
        }
        return Result.ok();
    }

    private static String key(Delivery<Bank.Entry> delivery) {
        return delivery.payload().toString();
    }

    private static List<Delivery<Bank.Entry>> deliveries(int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number ->
                        Delivery.of(Bank.BOOK, new Bank.Entry("a", number)).getOrThrow())
                .toList();
    }
}
