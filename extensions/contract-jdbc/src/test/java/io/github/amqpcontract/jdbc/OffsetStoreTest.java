package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@AmqpTest
class OffsetStoreTest extends DatabaseTest {
    private static final Subscription<Bank.Entry> HISTORY = Bank.POSTED.consumedBy(
            Queue.stream("history").retry(Retry.immediateRequeue()).deadLetterQueue());
    private static final Contract CONTRACT = Contract.of(Bank.POSTED, HISTORY);
    private static final TransactionalHandler<Bank.Entry> BOOK =
            (delivery, connection) -> write(connection, delivery.payload());

    @Test
    void aNamedReaderResumesAfterItsLastFinishedMessage(TestBroker broker) throws Exception {
        TransactionalHandler<Bank.Entry> fussy = (delivery, connection) -> {
            write(connection, delivery.payload());
            if (delivery.payload().number() == 2 && delivery.attempt() == 1) {
                return Handler.retry("not yet");
            }
            return delivery.payload().number() == 3 ? Handler.reject("never") : Result.ok();
        };
        try (Worker first = read(broker, "totals", fussy)) {
            publish(broker, "a", 1, 3);
            awaitOffset("totals", 2);
        }
        publish(broker, "a", 4, 4);

        read(broker, "totals", fussy);
        awaitOffset("totals", 3);

        assertThat(effects()).containsExactly("a1", "a2", "a4");
        assertThat(broker.depth("history.dlq")).isEqualTo(1);
        assertThat(reader("another").offset().getOrThrow()).isEmpty();
    }

    @Test
    void theOffsetCommitsWithTheHandlersWrites(TestBroker broker) throws Exception {
        OffsetStore.Reader reader = reader("totals");
        Handler<Bank.Entry> once = reader.once(BOOK);
        List<Object> seen = new CopyOnWriteArrayList<>();
        closeAfter(broker.start(Worker.builder(CONTRACT)
                .handle(
                        HISTORY,
                        delivery -> {
                            Result<Void, HandlerError> outcome = once.handle(delivery);
                            seen.add(reader.offset().getOrThrow());
                            seen.add(once.handle(delivery).isOk()); // As after a commit whose answer was lost.
                            return outcome;
                        },
                        reader::resume)));

        publish(broker, "a", 1, 1);

        eventually(() -> assertThat(seen).containsExactly(OptionalLong.of(0), true));
        assertThat(effects()).containsExactly("a1");
    }

    @Test
    void twoWorkersOfOneNameWriteEachOffsetOnceAndInOrder(TestBroker broker) throws Exception {
        read(broker, "totals", BOOK);
        read(broker, "totals", BOOK);

        publish(broker, "a", 1, 20);
        awaitOffset("totals", 19);

        assertThat(effects()).isEqualTo(ids("a", 1, 20));
    }

    @Test
    void aReplacedStreamStopsTheReaderUntilItIsReset(TestBroker broker) throws Exception {
        try (Worker first = read(broker, "totals", BOOK)) {
            publish(broker, "a", 1, 3);
            awaitOffset("totals", 2);
        }
        broker.deleteQueue("history");
        try (Worker second = read(broker, "totals", BOOK)) {
            publish(broker, "b", 1, 1);
            eventually(() -> assertThat(second.health().cause().orElse("")).contains("replaced", "reset()"));
        }

        reader("totals").reset().getOrThrow();
        read(broker, "totals", BOOK);
        awaitOffset("totals", 0);

        assertThat(effects()).containsExactly("a1", "a2", "a3", "b1");
    }

    @Test
    void refusesABadNameAndASourceThatIsNoStream() {
        assertThat(defect(reader("").offset())).hasMessageContaining("name");
        assertThat(defect(OffsetStore.of(database).reader("totals", Bank.BOOK).offset()))
                .hasMessageContaining("Inbox");
    }

    private OffsetStore.Reader reader(String name) {
        return OffsetStore.of(database).reader(name, HISTORY);
    }

    @CanIgnoreReturnValue
    private Worker read(TestBroker broker, String name, TransactionalHandler<Bank.Entry> handler) {
        OffsetStore.Reader reader = OffsetStore.of(database).reader(name, HISTORY);
        Worker.Builder builder = Worker.builder(CONTRACT).handle(HISTORY, reader.once(handler), reader::resume);
        return closeAfter(broker.start(builder));
    }

    private void awaitOffset(String name, long offset) {
        eventually(() -> assertThat(reader(name).offset().getOrThrow()).hasValue(offset));
    }

    private static void publish(TestBroker broker, String account, int from, int to) {
        IntStream.rangeClosed(from, to).forEach(number -> broker.publish(Bank.POSTED, new Bank.Entry(account, number)));
    }
}
