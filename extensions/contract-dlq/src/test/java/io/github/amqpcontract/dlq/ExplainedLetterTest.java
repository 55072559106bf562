package io.github.amqpcontract.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.Worker;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a worker writes on a dead letter, and what it keeps out of that and out of its log. */
@AmqpTest
class ExplainedLetterTest {
    private static final String PHONE = "+44 7700 900123";

    record Customer(String id, @Sensitive String phone) {
        Customer {
            if (phone.endsWith("x")) {
                throw new IllegalArgumentException("not a number: " + phone);
            }
        }
    }

    private static final Exchange PEOPLE = Exchange.topic("people");
    private static final Event<Customer> JOINED = Event.of(PEOPLE, "joined", Customer.class);
    private static final Event<Customer> CHECKED = Event.of(PEOPLE, "checked", Customer.class);
    private static final Subscription<Customer> CHECK = JOINED.consumedBy(queue("check"));
    private static final Subscription<Customer> TEXT = CHECKED.consumedBy(queue("text"));

    private final PrintStream stderr = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    private static Queue queue(String name) {
        return Queue.classic(name).retry(Retry.none()).deadLetterQueue();
    }

    @BeforeEach
    void captureTheLog() {
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    @AfterEach
    void restoreTheLog() {
        System.setErr(stderr);
    }

    @Test
    void hasTheRootCauseItsFramesTheServiceTheHostAndTheMessageThatCausedIt(TestBroker broker) throws Exception {
        Contract contract = Contract.of(CHECK, TEXT);
        Client client = broker.connect(Client.builder(contract)
                .interceptPublish((message, next) ->
                        CompletableFuture.supplyAsync(() -> message).thenCompose(next)));
        broker.start(Worker.builder(contract)
                .connectionName("texter")
                .handle(CHECK, delivery -> Handler.after(client.publish(CHECKED, delivery.payload())))
                .handle(TEXT, delivery -> {
                    throw new IllegalStateException("cannot text", nullPointer(300));
                }));

        client.publish(JOINED.message(new Customer("c", PHONE)).messageId("first"))
                .getOrThrow();
        DeadLetter letter = broker.awaitDeadLetter(TEXT);

        assertThat(letter.reason()).isEqualTo("java.lang.IllegalStateException: cannot text");
        assertThat(letter.rootCause().orElseThrow()).startsWith("java.lang.NullPointerException: no gateway");
        assertThat(letter.frames()).hasSize(11).contains("... 292 more");
        assertThat(letter.frames().get(0)).contains("ExplainedLetterTest.nullPointer(ExplainedLetterTest.java:");
        assertThat(letter.frames().get(10)).contains("lambda$hasTheRootCause");
        assertThat(letter.service()).contains("texter");
        assertThat(letter.host()).contains(InetAddress.getLocalHost().getHostName());
        assertThat(letter.causedBy()).contains("first");
        assertThat(letter.raw().headers().toString()).hasSizeLessThan(4_000);
        assertThat(letter.replay().orElseThrow().headers())
                .containsEntry("x-amqp-contract-caused-by", "first")
                .doesNotContainKeys("x-amqp-contract-root-cause", "x-amqp-contract-frames", "x-amqp-contract-host");
    }

    private static NullPointerException nullPointer(int depth) {
        return depth == 0 ? new NullPointerException("no gateway" + "!".repeat(100_000)) : nullPointer(depth - 1);
    }

    @Test
    void aSensitiveValueIsInNoReasonLogOrSettlementAndAReplayHasIt(TestBroker broker) {
        List<Settlement> settled = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(Contract.of(CHECK)).onSettled(settled::add).handle(CHECK, delivery -> {
            if (delivery.payload().id().equals("rejected")) {
                return Handler.reject("nobody answers " + delivery.payload().phone());
            }
            throw new IllegalStateException(
                    "cannot check " + delivery.payload(), new NumberFormatException("447700900123"));
        }));

        for (String body : List.of(
                "{\"id\":\"rejected\",\"phone\":\"" + PHONE + "\"}",
                "{\"id\":\"thrown\",\"phone\":\"" + PHONE + "\"}",
                "{\"id\":\"constructor\",\"phone\":\"" + PHONE + "x\"}",
                "{\"id\":\"broken\",\"phone\":x7700900123}")) {
            broker.publish(Encoded.builder("people", "joined")
                    .body(body.getBytes(UTF_8))
                    .build());
        }
        broker.awaitDepth("check.dlq", 4);
        await().until(() -> settled.size() == 4 && log.toString(UTF_8).split("Dead-lettering").length == 5);
        List<Encoded> letters = broker.takeAll("check.dlq");

        assertThat(log.toString(UTF_8))
                .contains("nobody answers +***", "NumberFormatException: ***", "not a number: +***")
                .doesNotContain("900123");
        assertThat(settled).allSatisfy(settlement -> {
            HandlerError error = settlement.error().orElseThrow();
            assertThat(error.reason() + error.cause()).doesNotContain("900123");
        });
        assertThat(letters).allSatisfy(raw -> {
            DeadLetter letter = DeadLetter.of(raw);
            assertThat(raw.headers().toString()).doesNotContain("900123");
            assertThat(letter.masked().raw().body()).asString(UTF_8).doesNotContain("900123");
            assertThat(letter.replay().orElseThrow().body()).asString(UTF_8).contains("900123");
        });
    }

    @Test
    void aBatchsFailureQuotesNoneOfItsMessages(TestBroker broker) {
        List<String> reasons = new CopyOnWriteArrayList<>();
        broker.declare(Contract.of(CHECK));
        broker.publish(JOINED, new Customer("a", "07700900123"));
        broker.publish(JOINED, new Customer("b", "08800800456"));

        broker.start(Worker.builder(Contract.of(CHECK))
                .onSettled(settlement -> settlement.error().ifPresent(error -> reasons.add(error.reason())))
                .handleBatch(
                        CHECK,
                        batch -> Handler.postpone(
                                "down for "
                                        + batch.stream()
                                                .map(each -> each.payload().phone())
                                                .toList(),
                                null),
                        options -> options.batch(2, ofSeconds(5))));

        await().until(() -> reasons.size() >= 2);
        assertThat(reasons.stream().limit(2)).containsOnly("down for [***, ***]");
    }

    @Test
    void aLetterThatNoWorkerSawIsMaskedToo(TestBroker broker) {
        Subscription<Customer> late =
                JOINED.consumedBy(Queue.classic("late").messageTtl(ofMillis(1)).deadLetterQueue());
        broker.client(Contract.of(late))
                .publish(JOINED, new Customer("c", PHONE))
                .getOrThrow();

        DeadLetter letter = broker.awaitDeadLetter(late).masked();

        assertThat(letter.kind()).isEqualTo("expired");
        assertThat(letter.raw().body()).asString(UTF_8).isEqualTo("{\"id\":\"c\",\"phone\":\"***\"}");
        assertThat(letter.service()).isEmpty();
        assertThat(letter.causedBy()).isEmpty();
    }
}
