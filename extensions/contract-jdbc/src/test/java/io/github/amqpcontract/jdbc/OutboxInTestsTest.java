package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What the testkit and unit tests can do with an outbox. */
@AmqpTest
class OutboxInTestsTest extends DatabaseTest {
    record Leg(int round, int number) {}

    private static final int STEPS = 20;

    /** {@code -Dcascades=1000} is the long form. */
    private static final int CASCADES = Integer.getInteger("cascades", 5);

    private static final Command<Leg> OUT = Command.of(Queue.quorum("out").deadLetterQueue(), Leg.class);
    private static final Command<Leg> BACK = Command.of(Queue.classic("back").deadLetterQueue(), Leg.class);

    @Test
    void aCascadeThroughTwoServicesAndAnOutboxIsAwaitedWhole(TestBroker broker) {
        AtomicInteger steps = new AtomicInteger();
        Client client = broker.client(Contract.of(OUT, BACK));
        // It does not poll by itself while the test lasts.
        start(outbox.dispatcher(client).pollInterval(ofHours(1)));
        broker.start(Worker.builder(Contract.of(OUT))
                .handle(OUT, Inbox.of(database).once((delivery, connection) -> {
                    steps.incrementAndGet();
                    return Handler.after(outbox.add(connection, BACK, next(delivery.payload())));
                })));
        broker.start(Worker.builder(Contract.of(BACK)).handle(BACK, delivery -> {
            steps.incrementAndGet();
            if (delivery.payload().number() < STEPS) {
                var unused = client.publishAsync(OUT, next(delivery.payload()));
            }
            return Result.ok();
        }));

        for (int round = 1; round <= CASCADES; round++) {
            broker.publish(OUT, new Leg(round, 1));
            broker.awaitQuiet();

            assertThat(steps).hasValue(round * STEPS);
            assertThat(broker.published(BACK)).hasSize(STEPS / 2).endsWith(new Leg(round, STEPS));
            broker.forgetPublished();
        }
    }

    private static Leg next(Leg leg) {
        return new Leg(leg.round(), leg.number() + 1);
    }

    @Test
    void advanceReleasesScheduledRowsInOrderAndOnceForTwoDispatchers(TestBroker broker) throws Exception {
        Client client = broker.client(Bank.CONTRACT);
        start(outbox.dispatcher(client));
        start(Outbox.of(database).dispatcher(client));
        commit(connection -> {
            for (int days : List.of(30, 2, 1)) {
                outbox.add(connection, Bank.entry(Bank.POSTED, "a", days).delay(Duration.ofDays(days)))
                        .getOrThrow();
            }
        });

        broker.awaitQuiet();
        assertThat(arrived(broker)).isEmpty();
        broker.advance(Duration.ofDays(29));
        assertThat(arrived(broker)).containsExactly("a1", "a2");
        broker.advance(Duration.ofDays(1));
        assertThat(arrived(broker)).containsExactly("a30");
    }

    @Test
    void rowsThatBackOffOrAreParkedHoldNoTestUp(TestBroker broker) throws Exception {
        start(outbox.dispatcher(broker.client(Bank.CONTRACT))
                .backoff(ofMinutes(1), ofMinutes(1))
                .parkAfter(3));
        post(Bank.STRAY, "a", 1, 2);

        broker.awaitQuiet();
        assertThat(outbox.backlog().getOrThrow().parked()).isZero();
        broker.advance(ofMinutes(10));

        assertThat(outbox.backlog().getOrThrow().parked()).isOne();
        assertThat(outbox.unsent(Bank.STRAY).getOrThrow()).hasSize(2);
    }

    @Test
    void aRowThatCannotBeSentIsNamed(TestBroker broker) throws Exception {
        Client client = broker.client(Bank.CONTRACT);
        start(outbox.dispatcher(client));
        client.close();
        post(Bank.POSTED, "a", 1, 1);

        assertThatThrownBy(broker.timeout(ofMillis(100))::awaitQuiet)
                .hasMessageContaining("the outbox: message a1 with key \"posted\" is not sent yet");
    }

    @Test
    void aHandlerWithAnInboxAndAnOutboxRunsWithNoBroker() throws Throwable {
        Handler<Leg> handler = Inbox.of(database).once((delivery, connection) -> {
            outbox.add(connection, OUT.message(new Leg(0, 0)).delay(ofHours(1))).getOrThrow();
            outbox.add(connection, BACK, new Leg(delivery.attempt(), (Integer)
                            delivery.headers().get("number")))
                    .getOrThrow();
            return delivery.attempt() == 1 ? Handler.retry("not yet") : Result.ok();
        });
        Outgoing<Leg> message = OUT.message(new Leg(0, 0)).messageId("m-1").header("number", 7);

        for (int attempt = 1; attempt <= 3; attempt++) {
            Delivery<Leg> delivery = Delivery.of(OUT, message, attempt).getOrThrow();
            assertThat(handler.handle(delivery).isOk()).isEqualTo(attempt > 1);
            assertThat(delivery.isMarkedRepeat()).isEqualTo(attempt == 3);
        }

        assertThat(outbox.unsent(BACK).getOrThrow()).containsExactly(new Leg(2, 7));
        assertThat(outbox.unsent(OUT).getOrThrow()).hasSize(1);
        assertThat(Delivery.of(OUT, message, 0).isErr()).isTrue();
    }
}
