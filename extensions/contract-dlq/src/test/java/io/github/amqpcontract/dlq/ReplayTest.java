package io.github.amqpcontract.dlq;

import static io.github.amqpcontract.dlq.BillingLetters.DLQ;
import static io.github.amqpcontract.dlq.BillingLetters.letter;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class ReplayTest {
    @Test
    void goesOnlyToTheQueueThatFailedWithItsIdAndFreshAttempts(TestBroker broker) {
        AtomicBoolean fixed = new AtomicBoolean();
        List<String> attempts = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(BillingLetters.CONTRACT).partial().handle(BillingLetters.BILL, delivery -> {
            attempts.add(delivery.messageId().orElseThrow() + " " + delivery.routingKey() + " " + delivery.attempt());
            return fixed.get() ? Result.ok() : Handler.retry("gateway down");
        }));
        broker.publish(BillingLetters.PLACED
                .message(new BillingLetters.Order("A-1"))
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
        broker.awaitIdle(BillingLetters.BILL);
        assertThat(attempts).containsExactly("id order.placed 1", "id order.placed 2", "id order.placed 1");
        assertThat(broker.depth("audit")).isOne();
        assertThat(broker.depth(DLQ)).isZero();
    }

    @Test
    void anEditGoesToTheLettersOwnQueueAndOneThatFailsCostsNoLetter(TestBroker broker) {
        broker.declare(Contract.of(Queue.quorum(DLQ).deliveryLimit(0), Queue.quorum("billing")));
        BillingLetters.fill(broker, 3);
        List<String> removed = new CopyOnWriteArrayList<>();

        Result<Report, ContractError> result = BillingLetters.open(broker)
                .onRemoved(letter -> removed.add(letter.messageId().orElseThrow()))
                .replayEdited(Selection.all(), copy -> switch (copy.messageId().orElseThrow()) {
                    case "m0" ->
                        copy.toBuilder()
                                .to("", "elsewhere")
                                .body(new byte[] {1})
                                .build();
                    case "m1" ->
                        copy.toBuilder().header("unsendable", new Object()).build();
                    default -> throw new IllegalStateException("cannot edit it");
                });

        assertThat(result.toString()).contains("Defect", "cannot edit it");
        assertThat(removed).containsExactly("m0");
        assertThat(broker.takeAll("billing")).singleElement().satisfies(copy -> {
            assertThat(copy.body()).containsExactly(1);
            assertThat(copy.headers()).containsKey("x-amqp-contract-edited");
        });
        assertThat(BillingLetters.takeIds(broker, DLQ)).containsExactlyInAnyOrder("m1", "m2");
    }

    @Test
    void endsThoughEveryLetterFailsAgain(TestBroker broker) {
        AtomicInteger deliveries = new AtomicInteger();
        broker.start(Worker.builder(Contract.of(BillingLetters.BILL)).handle(BillingLetters.BILL, delivery -> {
            deliveries.incrementAndGet();
            return Handler.reject("still no card");
        }));
        List<String> ids = BillingLetters.fill(broker, 60);

        assertThat(BillingLetters.open(broker)
                        .replay(Selection.all())
                        .getOrThrow()
                        .removed())
                .isEqualTo(60);

        broker.awaitIdle(BillingLetters.BILL);
        assertThat(deliveries).hasValue(60);
        assertThat(BillingLetters.takeIds(broker, DLQ)).containsExactlyInAnyOrderElementsOf(ids);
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

        Report report = BillingLetters.open(broker).replay(Selection.all()).getOrThrow();

        assertThat(report.failures())
                .extracting(group -> group.queue().orElse("?"), Report.Group::reason)
                .containsExactlyInAnyOrder(
                        tuple("deleted", "that queue does not exist"),
                        tuple("full", "that queue refused it, and may be full"),
                        tuple("?", "the letter does not name the queue on which it failed"));
        assertThat(BillingLetters.takeIds(broker, DLQ)).containsExactlyInAnyOrder("gone", "refused", "anonymous");
        assertThat(BillingLetters.takeIds(broker, "billing")).containsExactly("fine");
    }

    @Test
    void removesNoLetterWhoseCopyIsUnconfirmed(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        List<String> ids = BillingLetters.fill(broker, 3);
        Selection thenSilence = Selection.all().where(letter -> broker.faults().withholdConfirms() != null);

        Result<Report, ContractError> result =
                BillingLetters.open(broker).publishTimeout(ofSeconds(3)).replay(thenSilence);

        assertThat(result.toString()).contains("Defect", "0 of them removed");
        broker.awaitDepth(DLQ, 3);
        assertThat(BillingLetters.takeIds(broker, DLQ)).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void losesNothingWhenTheConnectionIsCut(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        List<String> ids = BillingLetters.fill(broker, 40);
        DeadLetterQueue dlq = BillingLetters.open(broker).onProgress((done, total) -> {
            if (done == 20) {
                broker.faults().cutConnections();
            }
        });

        assertThat(dlq.replay(Selection.all()).isDefect()).isTrue();

        Set<String> found = new HashSet<>();
        await().atMost(ofSeconds(30)).untilAsserted(() -> {
            found.addAll(BillingLetters.takeIds(broker, DLQ));
            found.addAll(BillingLetters.takeIds(broker, "billing"));
            assertThat(found).containsExactlyInAnyOrderElementsOf(ids);
        });
    }

    @Test
    void anInterruptEndsItWithNothingRepeated(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        List<String> ids = BillingLetters.fill(broker, 30);
        DeadLetterQueue dlq = BillingLetters.open(broker).onProgress((done, total) -> {
            if (done == 10) {
                Thread.currentThread().interrupt();
            }
        });

        Result<Report, ContractError> result = dlq.replay(Selection.all());

        assertThat(Thread.interrupted()).isTrue();
        assertThat(result.toString()).contains("Stopped after 10 of 30 letters, 10 of them removed");
        assertThat(BillingLetters.takeIds(broker, "billing")).isEqualTo(ids.subList(0, 10));
        assertThat(BillingLetters.takeIds(broker, DLQ)).isEqualTo(ids.subList(10, 30));
    }

    @Test
    void aPurgeDeletesTheSelectedLettersAndLeavesTheRestInOrder(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        BillingLetters.fill(broker, 4);

        Report report = BillingLetters.open(broker)
                .purge(Selection.all().ids(List.of("m1")))
                .getOrThrow();

        assertThat(report.removed()).isOne();
        assertThat(BillingLetters.takeIds(broker, DLQ)).containsExactly("m0", "m2", "m3");
        assertThat(broker.depth("billing")).isZero();
        await().atMost(ofSeconds(30)).until(() -> broker.connections() == 0);
    }

    @Test
    void aPurgeOfAListingSparesWhatArrivedDuringItAndWhatItDidNotSelect(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        broker.publish(letter("other").header("x-last-error", "gateway down").build());
        broker.publish(letter("huge")
                .messageId(null)
                .header("padding", "x".repeat(115 << 10))
                .build());
        BillingLetters.fill(broker, 20);
        Report shown = BillingLetters.open(broker)
                .onProgress((done, total) -> {
                    if (done == 3) {
                        broker.publish(letter("m0").header("late", true).build());
                    }
                })
                .list(Selection.all().reason("no card"))
                .getOrThrow();
        broker.awaitDepth(DLQ, 23);

        Report purged = BillingLetters.open(broker).purge(shown.selection()).getOrThrow();

        assertThat(purged.removed()).isEqualTo(21).isEqualTo(shown.selected());
        assertThat(broker.takeAll(DLQ))
                .extracting(
                        left -> left.messageId().orElse(""),
                        left -> left.headers().containsKey("late"))
                .containsExactlyInAnyOrder(tuple("other", false), tuple("m0", true));
    }

    @Test
    void refusesToSendALetterToEveryReaderOfAStream(TestBroker broker) {
        Subscription<BillingLetters.Order> log =
                BillingLetters.PLACED.consumedBy(Queue.stream("billing").deadLetterQueue());
        List<String> read = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(Contract.of(log)).handle(log, delivery -> {
            read.add(delivery.payload().id());
            return delivery.payload().id().equals("bad") ? Handler.reject("no card") : Result.ok();
        }));
        broker.publish(BillingLetters.PLACED, new BillingLetters.Order("bad"));
        broker.awaitDepth(DLQ, 1);
        broker.publish(letter("from an earlier release").build());

        Report report = BillingLetters.open(broker).replay(Selection.all()).getOrThrow();

        assertThat(report.failures()).singleElement().satisfies(group -> {
            assertThat(group.count()).isEqualTo(2);
            assertThat(group.reason()).contains("is a stream");
        });
        broker.publish(BillingLetters.PLACED, new BillingLetters.Order("last"));
        await().atMost(ofSeconds(30)).until(() -> read.contains("last"));
        assertThat(read).containsExactly("bad", "last");
        assertThat(broker.takeAll(DLQ))
                .extracting(left -> left.headers().get("x-failed-offset"))
                .containsExactly(0L, null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void findingOutThatAQueueIsNoStreamTakesNothingFromIt(String type, TestBroker broker) throws IOException {
        broker.declare(Contract.of(
                (type.equals("quorum") ? Queue.quorum("billing") : Queue.classic("billing")).deadLetterQueue()));
        broker.publish(Encoded.builder("", "billing").build());
        BillingLetters.fill(broker, 1);

        assertThat(BillingLetters.open(broker)
                        .replay(Selection.all())
                        .getOrThrow()
                        .removed())
                .isOne();

        assertThat(broker.channel().basicGet("billing", true).getEnvelope().isRedeliver())
                .isFalse();
    }

    @Test
    void aFilterThatIsMissingOrSenselessIsAnErrAndDeletesNothing(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        List<String> ids = BillingLetters.fill(broker, 3);
        Selection all = Selection.all();
        Map<String, Selection> selections = Map.of(
                "ids was given null", all.ids(null),
                "ids holds null", all.ids(Arrays.asList("m1", null)),
                "reason was given null", all.reason(null),
                "reason is blank", all.reason(" "),
                "olderThan was given null", all.olderThan(null).limit(2),
                "olderThan is negative", all.olderThan(Duration.ofHours(-1)),
                "newerThan was given null", all.newerThan(null).reason("card"),
                "where was given null", all.where(null),
                "limit is negative", all.limit(-1));

        selections.forEach((why, selection) -> {
            assertThat(BillingLetters.open(broker).purge(selection).toString()).contains("Err", why);
            assertThat(BillingLetters.open(broker).replay(selection).toString()).contains("Err", why);
        });

        assertThat(BillingLetters.takeIds(broker, DLQ)).isEqualTo(ids);
    }

    @Test
    void aLaterLimitDoesNotWidenAnEarlierOne(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        BillingLetters.fill(broker, 3);

        Report report = BillingLetters.open(broker)
                .purge(Selection.all().limit(1).limit(3))
                .getOrThrow();

        assertThat(report.removed()).isOne();
    }
}
