package io.github.amqpcontract.dlq;

import static io.github.amqpcontract.dlq.BillingLetters.DLQ;
import static io.github.amqpcontract.dlq.BillingLetters.letter;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@AmqpTest
class LookingTest {
    @Test
    void groupsWhatAWorkerLeftByReason(TestBroker broker) {
        broker.start(Worker.builder(Contract.of(BillingLetters.BILL))
                .handle(
                        BillingLetters.BILL,
                        delivery -> delivery.payload().id().equals("slow")
                                ? Handler.retry("gateway down")
                                : Handler.reject("no card")));
        Stream.of("slow", "a", "b").forEach(id -> broker.publish(BillingLetters.PLACED, new BillingLetters.Order(id)));
        broker.awaitDepth(DLQ, 3);

        Report report = BillingLetters.open(broker).list(Selection.all()).getOrThrow();

        assertThat(report.groups())
                .extracting(
                        Report.Group::count,
                        group -> group.queue().orElseThrow(),
                        Report.Group::kind,
                        Report.Group::reason)
                .containsExactly(
                        tuple(2L, "billing", "rejected", "no card"), tuple(1L, "billing", "exhausted", "gateway down"));
        assertThat(report.removed()).isZero();
    }

    static Stream<Contract> losesNothingHoweverOften() {
        return Stream.of(
                BillingLetters.CONTRACT,
                BillingLetters.CONTRACT.compatibleWithTypeScript(),
                Contract.of(Queue.quorum(DLQ).deliveryLimit(0)),
                Contract.of(Queue.classic(DLQ).autoDelete().maxLength(3)));
    }

    @ParameterizedTest
    @MethodSource
    void losesNothingHoweverOften(Contract declaration, TestBroker broker) {
        broker.declare(declaration);
        List<String> ids = BillingLetters.fill(broker, 3);
        DeadLetterQueue dlq = BillingLetters.open(broker);

        for (int look = 0; look < 25; look++) {
            assertThat(dlq.list(Selection.all()).getOrThrow().total()).isEqualTo(3);
        }

        assertThat(BillingLetters.takeIds(broker, DLQ)).isEqualTo(ids);
    }

    @Test
    void keepsTheBrokersRecordAndGivesALetterWithNoIdALastingOne(TestBroker broker) {
        broker.declare(
                Contract.of(Queue.quorum("billing").messageTtl(ofMillis(1)).deadLetterQueue(), Queue.classic("copy")));
        broker.publish(Encoded.builder("", "billing")
                .header("CC", List.of("copy"))
                .header("mine", 7)
                .body(new byte[] {-1})
                .build());
        broker.awaitDepth(DLQ, 1);
        List<DeadLetter> looks = new ArrayList<>();

        BillingLetters.open(broker).forEach(Selection.all(), looks::add).getOrThrow();
        BillingLetters.open(broker).forEach(Selection.all(), looks::add).getOrThrow();

        DeadLetter first = looks.get(0);
        DeadLetter second = looks.get(1);
        assertThat(second.kind()).isEqualTo("expired");
        assertThat(second).hasToString(first.toString());
        assertThat(second.messageId()).isPresent();
        assertThat(second.time()).isPresent().isEqualTo(first.time());
        assertThat(second.routingKey()).isEqualTo("billing");
        assertThat(second.raw().headers()).containsEntry("mine", 7);
        assertThat(second.raw().body()).containsExactly(-1);
        assertThat(broker.depth("copy")).isOne();
    }

    @Test
    void seesEachLetterOnceThoughPrioritiesReorderThem(TestBroker broker) {
        broker.declare(Contract.of(Queue.classic(DLQ).maxPriority(9)));
        List<String> ids = new ArrayList<>(BillingLetters.fill(broker, 40));
        broker.publish(letter("urgent").priority(9).build());
        ids.add("urgent");

        assertThat(selected(broker, Selection.all())).containsExactlyInAnyOrderElementsOf(ids);
        broker.awaitDepth(DLQ, 41);
    }

    @Test
    void selectsByIdReasonAgeAndNumber(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        long yesterday = Instant.now().minus(Duration.ofDays(1)).toEpochMilli();
        broker.publish(letter("old").header("x-failed-at", yesterday).build());
        broker.publish(letter("down")
                .header("x-last-error", "Gateway down")
                .header("x-failure-kind", "exhausted")
                .build());
        broker.publish(letter("timeless").removeHeader("x-failed-at").build());
        Selection all = Selection.all();

        assertThat(selected(broker, all.ids(List.of("old", "timeless", "none"))))
                .containsExactly("old", "timeless");
        assertThat(selected(broker, all.reason("gateway"))).containsExactly("down");
        assertThat(selected(broker, all.reason("exhausted"))).containsExactly("down");
        assertThat(selected(broker, all.olderThan(Duration.ofHours(1)))).containsExactly("old");
        assertThat(selected(broker, all.newerThan(Duration.ofHours(1)))).containsExactly("down");
        assertThat(selected(broker, all.reason("card").limit(1))).containsExactly("old");
    }

    @Test
    void aViewerThatThrowsCostsNoLetter(TestBroker broker) {
        broker.declare(Contract.of(Queue.quorum(DLQ).deliveryLimit(0)));
        List<String> ids = BillingLetters.fill(broker, 3);

        Result<Report, ContractError> result = BillingLetters.open(broker).forEach(Selection.all(), letter -> {
            throw new IllegalStateException("cannot show it");
        });

        assertThat(result.toString()).contains("Defect", "Stopped after 1 of 3 letters", "cannot show it");
        assertThat(BillingLetters.takeIds(broker, DLQ)).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void fetchesNothingWhileCopiesCannotBeConfirmed(TestBroker broker) {
        broker.declare(Contract.of(Queue.quorum(DLQ).deliveryLimit(0)));
        List<String> ids = BillingLetters.fill(broker, 3);
        broker.faults().withholdConfirms();

        Result<Report, ContractError> result =
                BillingLetters.open(broker).publishTimeout(ofMillis(300)).list(Selection.all());

        assertThat(result.toString()).contains("Defect", "Stopped after 0 of 3 letters");
        assertThat(BillingLetters.takeIds(broker, DLQ)).isEqualTo(ids);
    }

    @Test
    void listsAnEmptyQueueWithoutPublishing(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        broker.faults().withholdConfirms();

        Result<Report, ContractError> result =
                BillingLetters.cautious(broker).publishTimeout(ofMillis(300)).list(Selection.all());

        assertThat(result.getOrThrow().total()).isZero();
    }

    @Test
    void aReasonAsAReportShowsItSelectsItsGroup(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        broker.publish(letter("a").header("x-last-error", "order 1 failed").build());
        broker.publish(letter("b").header("x-last-error", "order 22 failed").build());
        broker.publish(letter("c").build());

        Report report = BillingLetters.cautious(broker).list(Selection.all()).getOrThrow();

        assertThat(report.groups().get(0).reason()).isEqualTo("order # failed");
        assertThat(selected(broker, Selection.all().reason("order # failed"))).containsExactly("a", "b");
    }

    @Test
    void reportsALetterThatCannotBeCopiedAndGoesOn(TestBroker broker) {
        broker.declare(BillingLetters.CONTRACT);
        broker.publish(letter("huge").header("padding", "x".repeat(115 << 10)).build());
        BillingLetters.fill(broker, 2);

        Report report = BillingLetters.open(broker).list(Selection.all()).getOrThrow();

        assertThat(report.total()).isEqualTo(3);
        assertThat(report.failures())
                .singleElement()
                .extracting(Report.Group::reason)
                .asString()
                .contains("cannot be copied");
        broker.awaitDepth(DLQ, 3);
    }

    @Test
    void refusesAQueueThatIsMissingOrAtWork(TestBroker broker) {
        Connections connections = Connections.builder().uri(broker.uri()).build();
        broker.start(
                Worker.builder(Contract.of(BillingLetters.BILL)).handle(BillingLetters.BILL, delivery -> Result.ok()));

        assertThat(DeadLetterQueue.of(connections, "typo").list(Selection.all()).toString())
                .contains("Err", "does not exist");
        assertThat(DeadLetterQueue.of(connections, "billing")
                        .purge(Selection.all())
                        .toString())
                .contains("Err", "has consumers");
        assertThat(DeadLetterQueue.of(connections, "").list(Selection.all()).isErr())
                .isTrue();
        assertThat(DeadLetterQueue.of(null, DLQ).list(null).isErr()).isTrue();
    }

    @Test
    void countsReasonsPastTheThousandthTogether() {
        LetterCounts tally = new LetterCounts();
        for (int n = 0; n < 1_200; n++) {
            tally.add(DeadLetter.of(letter("m").build()), "no " + Character.toString('一' + n));
        }

        assertThat(tally.groups())
                .hasSize(1_001)
                .first()
                .extracting(Report.Group::reason, Report.Group::count)
                .containsExactly("(other reasons)", 200L);
    }

    private static List<String> selected(TestBroker broker, Selection selection) {
        List<String> ids = new ArrayList<>();
        BillingLetters.open(broker)
                .forEach(selection, letter -> ids.add(letter.messageId().orElseThrow()))
                .getOrThrow();
        return ids;
    }
}
