package io.github.amqpcontract.dlq;

import static io.github.amqpcontract.dlq.Billing.DLQ;
import static io.github.amqpcontract.dlq.Billing.letter;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@AmqpTest
class ReplayTest {
    @Test
    void goesOnlyToTheQueueThatFailedWithItsIdAndFreshAttempts(TestBroker broker) {
        AtomicBoolean fixed = new AtomicBoolean();
        List<String> attempts = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(Billing.CONTRACT).partial().handle(Billing.BILL, delivery -> {
            attempts.add(delivery.messageId().orElseThrow() + " " + delivery.routingKey() + " " + delivery.attempt());
            return fixed.get() ? Result.ok() : Handler.retry("gateway down");
        }));
        broker.publish(Billing.PLACED
                .message(new Billing.Order("A-1"))
                .messageId("id")
                .encode()
                .getOrThrow());
        broker.awaitDepth(DLQ, 1);
        fixed.set(true);
        String uri = broker.uri();

        Connections connections = Connections.builder().uri(uri).build();
        DeadLetterQueue letters = DeadLetterQueue.of(connections, "billing.dlq");
        Selection outage = Selection.all().reason("gateway down").newerThan(Duration.ofHours(2));
        Result<Report, ContractError> replayed = letters.replay(outage);

        assertThat(replayed.getOrThrow().removed()).isOne();
        broker.awaitIdle(Billing.BILL);
        assertThat(attempts).containsExactly("id order.placed 1", "id order.placed 2", "id order.placed 1");
        assertThat(broker.depth("audit")).isOne();
        assertThat(broker.depth(DLQ)).isZero();
    }

    @Test
    void endsThoughEveryLetterFailsAgain(TestBroker broker) {
        AtomicInteger deliveries = new AtomicInteger();
        broker.start(Worker.builder(Contract.of(Billing.BILL)).handle(Billing.BILL, delivery -> {
            deliveries.incrementAndGet();
            return Handler.reject("still no card");
        }));
        List<String> ids = Billing.fill(broker, 60);

        assertThat(Billing.open(broker).replay(Selection.all()).getOrThrow().removed())
                .isEqualTo(60);

        broker.awaitIdle(Billing.BILL);
        assertThat(deliveries).hasValue(60);
        assertThat(Billing.takeIds(broker, DLQ)).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void keepsALetterThatHasNowhereToGo(TestBroker broker) {
        broker.declare(Contract.of(
                Queue.quorum(DLQ).deliveryLimit(0),
                Queue.quorum("billing"),
                Queue.classic("full").maxLength(1).rejectPublish()));
        broker.publish(Encoded.builder("", "full").build());
        broker.publish(letter("gone").header("x-failed-queue", "deleted").build());
        broker.publish(letter("refused").header("x-failed-queue", "full").build());
        broker.publish(letter("anonymous").removeHeader("x-failed-queue").build());
        broker.publish(letter("fine").build());

        Report report = Billing.open(broker).replay(Selection.all()).getOrThrow();

        assertThat(report.failures())
                .extracting(group -> group.queue().orElse("?"), Report.Group::reason)
                .containsExactlyInAnyOrder(
                        tuple("deleted", "that queue does not exist"),
                        tuple("full", "that queue refused it, and may be full"),
                        tuple("?", "the letter does not name the queue on which it failed"));
        assertThat(Billing.takeIds(broker, DLQ)).containsExactlyInAnyOrder("gone", "refused", "anonymous");
        assertThat(Billing.takeIds(broker, "billing")).containsExactly("fine");
    }

    @Test
    void removesNoLetterWhoseCopyIsUnconfirmed(TestBroker broker) {
        broker.declare(Billing.CONTRACT);
        List<String> ids = Billing.fill(broker, 3);
        Selection thenSilence = Selection.all().where(letter -> broker.faults().withholdConfirms() != null);

        Result<Report, ContractError> result =
                Billing.open(broker).publishTimeout(ofSeconds(3)).replay(thenSilence);

        assertThat(result.toString()).contains("Defect", "0 of them removed");
        broker.awaitDepth(DLQ, 3);
        assertThat(Billing.takeIds(broker, DLQ)).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void losesNothingWhenTheConnectionIsCut(TestBroker broker) {
        broker.declare(Billing.CONTRACT);
        List<String> ids = Billing.fill(broker, 40);
        DeadLetterQueue dlq = Billing.open(broker).onProgress((done, total) -> {
            if (done == 20) {
                broker.faults().cutConnections();
            }
        });

        assertThat(dlq.replay(Selection.all()).isDefect()).isTrue();

        Set<String> found = new HashSet<>();
        await().atMost(ofSeconds(30)).untilAsserted(() -> {
            found.addAll(Billing.takeIds(broker, DLQ));
            found.addAll(Billing.takeIds(broker, "billing"));
            assertThat(found).containsExactlyInAnyOrderElementsOf(ids);
        });
    }

    @Test
    void anInterruptEndsItWithNothingRepeated(TestBroker broker) {
        broker.declare(Billing.CONTRACT);
        List<String> ids = Billing.fill(broker, 30);
        DeadLetterQueue dlq = Billing.open(broker).onProgress((done, total) -> {
            if (done == 10) {
                Thread.currentThread().interrupt();
            }
        });

        Result<Report, ContractError> result = dlq.replay(Selection.all());

        assertThat(Thread.interrupted()).isTrue();
        assertThat(result.toString()).contains("Stopped after 10 of 30 letters, 10 of them removed");
        assertThat(Billing.takeIds(broker, "billing")).isEqualTo(ids.subList(0, 10));
        assertThat(Billing.takeIds(broker, DLQ)).isEqualTo(ids.subList(10, 30));
    }

    @Test
    void aPurgeDeletesTheSelectedLettersAndLeavesTheRestInOrder(TestBroker broker) {
        broker.declare(Billing.CONTRACT);
        Billing.fill(broker, 4);

        Report report =
                Billing.open(broker).purge(Selection.all().ids(List.of("m1"))).getOrThrow();

        assertThat(report.removed()).isOne();
        assertThat(Billing.takeIds(broker, DLQ)).containsExactly("m0", "m2", "m3");
        assertThat(broker.depth("billing")).isZero();
        await().atMost(ofSeconds(30)).until(() -> broker.connections() == 0);
    }
}
