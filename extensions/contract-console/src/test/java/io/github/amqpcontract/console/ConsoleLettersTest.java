package io.github.amqpcontract.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.dlq.letter.LetterJson;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@AmqpTest
class ConsoleLettersTest {
    private static final String DLQ = ConsoleFixtures.DLQ;
    private static final String TENANT = "{\"x-tenant\":\"acme\"}";

    @Test
    void groupsSearchesAndDownloadsWithoutReadingTheQueueAgain(TestBroker broker) {
        Encoded zipped = compressed("c", "Zürich");
        try (ConsoleCaller page = ConsoleFixtures.open(
                broker,
                letter("a", "12.50 is over the limit").build(),
                letter("b", "99.00 is over the limit").header("trace", "T-77").build(),
                zipped)) {
            broker.takeAll(DLQ);
            page.post("letters/read", "");

            assertThat(page.get("letters").at("/page/queues/0/groups").findValuesAsText("reason"))
                    .containsExactly("# is over the limit", "no card");
            assertThat(found(page, "q=t-77")).containsExactly("b");
            assertThat(found(page, "q=Z%C3%9CRICH")).containsExactly("c");
            assertThat(found(page, "q=12.50")).containsExactly("a");
            assertThat(found(page, "q=invoice.due&queue=invoices")).containsExactly("c", "b", "a");
            assertThat(found(page, "to=1000")).isEmpty();
            List<JsonNode> file = page.send("GET", "api/letters/download?upTo=3", "")
                    .body()
                    .lines()
                    .map(ConsoleCaller::parse)
                    .toList();
            assertThat(LetterJson.read(file.get(0)).body()).asString(UTF_8).isEqualTo(ConsoleFixtures.body("a", 1));
            assertThat(LetterJson.read(file.get(2)).body()).isEqualTo(zipped.body());
            assertThat(ConsoleFixtures.DUE.schema().decode(LetterJson.read(file.get(2))))
                    .matches(Result::isOk);
            page.read(0);
        }
    }

    @Test
    void anActionOnAGroupSparesWhatCameAfterThePageWasShown(TestBroker broker) {
        Encoded twin = letter("twin", "no card").build();
        try (ConsoleCaller page = ConsoleFixtures.open(
                broker,
                twin,
                letter("b", "no card").build(),
                letter("other\nline", "gateway down").build())) {
            JsonNode shown = page.get("letters");
            broker.publish(letter("read later", "no card").build());
            page.read(4);
            broker.publish(twin);
            broker.publish(letter("never read", "no card").build());

            JsonNode action = page.act(
                    "letters/discard?group="
                            + shown.at("/page/queues/0/groups/0/id").asText() + "&upTo=" + shown.path("upTo"),
                    "");
            page.act("letters/replay?ids=" + page.idOf("gateway"), "");

            assertThat(action.path("removed").asInt()).isEqualTo(2);
            assertThat(found(page, "")).containsExactlyInAnyOrder("read later", "twin", "never read");
            assertThat(take(broker, DLQ)).containsExactly("read later", "twin", "never read");
            assertThat(take(broker, "invoices")).containsExactly("other\nline");
            assertThat(String.join("\n", page.log))
                    .contains("2 of invoices.dlq (twin, b) discarded", "discarded 2 of 2", "other\\u000aline");
        }
    }

    @Test
    void tellsApartLettersThatDifferOnlyInAProperty(TestBroker broker) {
        Encoded first = letter("same", "no card").correlationId("first").build();
        try (ConsoleCaller page = ConsoleFixtures.open(
                broker, first, first.toBuilder().correlationId("second").build())) {
            page.act("letters/discard?ids=" + page.idOf("second"), "");
        }

        assertThat(broker.takeAll(DLQ))
                .singleElement()
                .satisfies(left -> assertThat(left.correlationId()).contains("first"));
    }

    @Test
    void twoPeopleWhoReplayTheSameLettersSendThemOnce(TestBroker broker) {
        try (ConsoleCaller page = ConsoleFixtures.open(
                broker,
                IntStream.range(0, 150)
                        .mapToObj(n -> letter("m" + n, "no card").build())
                        .toArray(Encoded[]::new))) {
            Stream.generate(() ->
                            CompletableFuture.runAsync(() -> page.send("POST", "api/letters/replay?upTo=150", "")))
                    .limit(2)
                    .toList()
                    .forEach(CompletableFuture::join);
            page.awaitAnswer("actions", all -> !all.findValuesAsText("ended").contains("false"));

            assertThat(take(broker, "invoices")).hasSize(150).doesNotHaveDuplicates();
            assertThat(page.send("POST", "api/letters/replay?upTo=150", "").statusCode())
                    .isEqualTo(410);
        }
    }

    @Test
    void anEditIsValidatedAndItsCopySaysThatItWasEdited(TestBroker broker) {
        List<Delivery<ConsoleFixtures.InvoiceDue>> handled = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(ConsoleFixtures.CONTRACT).partial().handle(ConsoleFixtures.COLLECT, delivery -> {
            handled.add(delivery);
            return Result.ok();
        }));
        broker.publish(Encoded.builder("finance", "invoice.due")
                .messageId("a")
                .header("mine", 7L)
                .body(ConsoleFixtures.body("a", 0).getBytes(UTF_8))
                .header("x-tenant", "old")
                .build());
        broker.awaitDepth(DLQ, 1);
        try (ConsoleCaller page = new ConsoleCaller(ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker))) {
            page.read(1);
            JsonNode view = page.get("letter?id=1");
            assertThat(view.path("issues").findValuesAsText("path")).containsExactly("lines[0].quantity");
            assertThat(view.path("body")
                            .asText()
                            .lines()
                            .skip(view.at("/issues/0/line").asInt() - 1L)
                            .findFirst()
                            .orElseThrow())
                    .contains("\"quantity\": 0");

            assertThat(page.send(
                                    "POST",
                                    "api/letter/edit?id=1",
                                    view.path("draft").toString())
                            .statusCode())
                    .isEqualTo(422);
            assertThat(page.post("letter/check?id=1", ConsoleCaller.draft(ConsoleFixtures.body("a", 3), "{}"))
                            .findValuesAsText("path"))
                    .containsExactly("headers.x-tenant");
            page.act("letter/edit?id=1", ConsoleCaller.draft(ConsoleFixtures.body("a", 3), TENANT));
        }
        broker.awaitIdle(ConsoleFixtures.COLLECT);
        assertThat(handled).singleElement().satisfies(delivery -> {
            assertThat(delivery.payload().tenant()).isEqualTo("acme");
            assertThat(delivery.payload().lines().get(0).quantity()).isEqualTo(3);
            assertThat(delivery.messageId()).contains("a");
            assertThat(delivery.headers()).containsKey("x-amqp-contract-edited").containsEntry("mine", 7L);
        });
        assertThat(broker.depth(DLQ)).isZero();
    }

    @Test
    void aLetterWhoseQueueIsMissingStaysAndSaysWhy(TestBroker broker) {
        try (ConsoleCaller page =
                ConsoleFixtures.open(broker, letter("a", "no card").build())) {
            broker.deleteQueue("invoices");

            JsonNode action =
                    page.act("letter/edit?id=1", ConsoleCaller.draft(ConsoleFixtures.body("edited", 1), TENANT));

            assertThat(action.path("problems").toString()).contains("that queue does not exist");
            assertThat(found(page, "")).containsExactly("a");
            assertThat(broker.takeAll(DLQ).get(0).body()).asString(UTF_8).isEqualTo(ConsoleFixtures.body("a", 1));
        }
    }

    @Test
    void knowsALetterAgainThatTheBrokerMovedOrThatHadNoId(TestBroker broker) {
        Contract contract = Contract.of(
                Queue.quorum("invoices").messageTtl(Duration.ofMillis(1)).deadLetterQueue());
        broker.declare(contract);
        broker.publish(Encoded.builder("", "invoices")
                .header("bytes", new byte[] {-1})
                .header("table", Map.of("b", 1, "a", List.of(1.5)))
                .body(new byte[] {-1, 0})
                .build());
        broker.awaitDepth(DLQ, 1);
        broker.publish(Encoded.builder("", DLQ).build());
        try (ConsoleCaller page = new ConsoleCaller(ConsoleFixtures.console(contract, broker))) {
            page.read(2);
            assertThat(page.get("letter?id=1").path("base64").asBoolean()).isTrue();

            assertThat(page.act("letters/discard?upTo=2", "").path("removed").asInt())
                    .isEqualTo(2);
        }
        assertThat(broker.depth(DLQ)).isZero();
    }

    private static Encoded.Builder letter(String id, String reason) {
        return ConsoleFixtures.letter(id, reason);
    }

    private static Encoded compressed(String id, String invoiceId) {
        Encoded sent = ConsoleFixtures.DUE
                .message(new ConsoleFixtures.InvoiceDue("acme", invoiceId, List.of()))
                .compression(Compression.GZIP)
                .encode()
                .getOrThrow();
        return letter(id, "no card")
                .body(sent.body())
                .contentEncoding("gzip")
                .header("x-failed-at", System.currentTimeMillis() + 1_000)
                .build();
    }

    private static List<String> found(ConsoleCaller page, String query) {
        return page.get("letters?" + query).at("/page/rows").findValuesAsText("messageId");
    }

    private static List<String> take(TestBroker broker, String queue) {
        return broker.takeAll(queue).stream()
                .map(message -> message.messageId().orElseThrow())
                .toList();
    }
}
