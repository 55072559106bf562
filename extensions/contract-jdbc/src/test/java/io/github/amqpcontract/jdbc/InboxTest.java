package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.Tap;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The inbox in a worker. */
@AmqpTest
class InboxTest extends DatabaseTest {
    @Test
    void commitsBeforeTheAckAndAcksARepeatWithoutRunningIt(TestBroker broker) throws Exception {
        AtomicInteger runs = new AtomicInteger();
        List<Integer> effectsAtAck = new CopyOnWriteArrayList<>();
        Handler<Bank.Entry> once = Inbox.of(database).once((delivery, connection) -> {
            runs.incrementAndGet();
            return write(connection, delivery.payload());
        });
        work(broker, delivery -> {
            Result<Void, HandlerError> outcome = once.handle(delivery);
            effectsAtAck.add(effects().size());
            return outcome;
        });

        try (var twice = broker.faults().deliverTwice()) {
            broker.publish(Bank.POSTED, new Bank.Entry("a", 1));
            broker.awaitIdle(Bank.BOOK);
        }

        assertThat(effectsAtAck).containsExactly(1, 1);
        assertThat(runs).hasValue(1);
    }

    @Test
    void twoWorkersThatGetAMessageAtOnceRunItOnce(TestBroker broker) throws Exception {
        Handler<Bank.Entry> handler = Inbox.of(database).once((delivery, connection) -> {
            awaitBlockedTransaction();
            return write(connection, delivery.payload());
        });
        for (int i = 0; i < 2; i++) {
            closeAfter(broker.start(
                    Worker.builder(Bank.CONTRACT).handle(Bank.BOOK, handler, options -> options.prefetch(1))));
        }

        Encoded message = Bank.entry(Bank.POSTED, "a", 1).encode().getOrThrow();
        broker.publish(message);
        broker.publish(message);
        broker.awaitIdle(Bank.BOOK);

        assertThat(effects()).containsExactly("a1");
        assertThat(broker.depth("ledger.dlq")).isZero();
    }

    @Test
    void aDatabaseOutageUsesNoAttemptAndDeadLettersNothing(TestBroker broker) throws Exception {
        CountDownLatch inside = new CountDownLatch(3);
        CountDownLatch down = new CountDownLatch(1);
        Set<Integer> attempts = ConcurrentHashMap.newKeySet();
        Worker worker = work(broker, Inbox.of(database).once((delivery, connection) -> {
            attempts.add(delivery.attempt());
            write(connection, delivery.payload());
            inside.countDown();
            down.await();
            // The first meets the outage at its commit, the second throws it, and the third hides it.
            try {
                new SqlSession(connection).execute("SELECT 1");
            } catch (SQLException failure) {
                if (delivery.payload().number() > 1) {
                    return delivery.payload().number() == 2 ? Result.defect(failure) : Handler.reject("it went wrong");
                }
            }
            return Result.ok();
        }));
        IntStream.rangeClosed(1, 3).forEach(number -> broker.publish(Bank.POSTED, new Bank.Entry("a", number)));
        inside.await();

        try (var outage = engine.outage(database)) {
            down.countDown();
            broker.publish(Bank.POSTED, new Bank.Entry("a", 4));
            eventually(() -> assertThat(worker.health().cause().orElse("")).contains("database"));
        }
        broker.awaitIdle(Bank.BOOK);

        assertThat(effects()).containsExactlyInAnyOrderElementsOf(ids("a", 1, 4));
        assertThat(attempts).containsExactly(1);
        assertThat(broker.depth("ledger.dlq")).isZero();
    }

    @Test
    void rejectsAMessageWithNoIdUnlessThereIsAKeyFunction(TestBroker broker) throws Exception {
        Encoded anonymous = Bank.entry(Bank.POSTED, "a", 1).encode().getOrThrow().toBuilder()
                .messageId(null)
                .build();
        TransactionalHandler<Bank.Entry> book = (delivery, connection) -> write(connection, delivery.payload());
        try (Worker byId = work(broker, Inbox.of(database).once(book))) {
            broker.publish(anonymous);
            assertThat(broker.awaitDeadLetter(Bank.BOOK).reason()).contains("message id", "key function");
        }
        assertThat(effects()).isEmpty();

        work(broker, Inbox.of(database).once(delivery -> delivery.payload().toString(), book));
        broker.publish(anonymous);
        broker.publish(anonymous);
        broker.awaitIdle(Bank.BOOK);

        assertThat(effects()).containsExactly("a1");
    }

    @Test
    void aHandlersOutboxMessagesShareItsTransaction(TestBroker broker) throws Exception {
        work(broker, Inbox.of(database).once((delivery, connection) -> {
            Result<String, ValidationError> added =
                    outbox.add(connection, Bank.entry(Bank.STRAY, "try", delivery.attempt()), "k");
            return delivery.attempt() == 1 ? Handler.retry("not yet") : Handler.after(added);
        }));
        Tap<Bank.Entry> onward = broker.tap(Bank.STRAY);
        start(eager(broker.client(Bank.CONTRACT)));

        Encoded message = Bank.entry(Bank.POSTED, "a", 1).encode().getOrThrow();
        broker.publish(message);
        broker.awaitIdle(Bank.BOOK);
        broker.publish(message);
        broker.awaitIdle(Bank.BOOK);

        assertThat(onward.await()).isEqualTo(new Bank.Entry("try", 2));
        assertThat(column("SELECT message_id FROM amqp_outbox")).containsExactly("try2");
    }

    @CanIgnoreReturnValue
    private Worker work(TestBroker broker, Handler<Bank.Entry> handler) {
        return closeAfter(broker.start(Worker.builder(Bank.CONTRACT).handle(Bank.BOOK, handler)));
    }
}
