package io.github.amqpcontract.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.constraints.Size;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The figures and the words that someone on call goes by. */
@AmqpTest
class ConsoleTruthTest {
    private static final String PHONE = "+44 7700 900123";

    record CallBack(String ticket, @Sensitive @Size(max = 5) String phone) {}

    @Test
    void everyQueueKeepsItsTrueTotalHoweverManyGroupsThereAre(TestBroker broker) {
        Stream<Encoded> varied = IntStream.range(0, 1_100)
                .mapToObj(n -> ConsoleFixtures.letter(
                                "m" + n,
                                "no "
                                        + Integer.toString(n, 10)
                                                .chars()
                                                .mapToObj(digit -> Character.toString(digit - '0' + 'g'))
                                                .collect(Collectors.joining()))
                        .build());
        Encoded last = ConsoleFixtures.letter("last", "rare")
                .header("x-failed-queue", "audit")
                .build();
        try (ConsoleCaller page = ConsoleFixtures.open(
                broker, Stream.concat(varied, Stream.of(last)).toArray(Encoded[]::new))) {
            JsonNode shown = page.get("letters?queue=audit").path("page");
            JsonNode invoices = shown.at("/queues/1");

            assertThat(shown.path("rows").findValuesAsText("messageId")).containsExactly("last");
            assertThat(shown.at("/queues/0/count").asInt()).isEqualTo(1);
            assertThat(invoices.path("count").asInt()).isEqualTo(1_100);
            assertThat(invoices.path("groups").findValues("count").stream()
                                    .mapToInt(JsonNode::asInt)
                                    .sum()
                            + invoices.path("inOtherGroups").asInt())
                    .isEqualTo(1_100);
        }
    }

    @Test
    void aQueueOnWhichLookingCouldLoseLettersIsReadOnlyWhenSomeoneSaysSo(TestBroker broker) throws IOException {
        broker.channel()
                .queueDeclare("theirs", true, false, false, Map.of("x-queue-type", "quorum", "x-delivery-limit", 2));
        broker.publish(Encoded.builder("", "theirs").build());
        Exchange failures = Exchange.fanout("failures");
        Contract contract = Contract.of(
                Queue.quorum("work").deadLetter(failures),
                Binding.of(failures, Queue.quorum("theirs").existing(), ""));
        try (ConsoleCaller page =
                new ConsoleCaller(ConsoleFixtures.console(contract, broker).readOnly(true))) {
            page.awaitAnswer("letters", view -> view.at("/queues/0/unread").asInt() == 1);
            page.post("letters/read", "");
            JsonNode refused = page.awaitAnswer(
                    "letters", view -> view.at("/queues/0/needsConsent").asBoolean());
            page.post("letters/read?anyway=theirs", "");

            assertThat(refused.at("/page/total").asInt()).isZero();
            page.awaitAnswer("letters", view -> view.at("/page/total").asInt() == 1);
            assertThat(page.log).singleElement().asString().endsWith("accepted the risk of reading theirs");
        }
    }

    @Test
    void aLetterShowsItsRootCauseAndWhoFailedOnIt(TestBroker broker) {
        broker.start(Worker.builder(ConsoleFixtures.CONTRACT).partial().handle(ConsoleFixtures.COLLECT, delivery -> {
            throw new IllegalStateException("cannot collect", new NullPointerException("the account"));
        }));
        broker.publish(ConsoleFixtures.DUE, new ConsoleFixtures.InvoiceDue("acme", "a", List.of()));
        broker.awaitDepth(ConsoleFixtures.DLQ, 1);
        try (ConsoleCaller page = new ConsoleCaller(ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker))) {
            page.read(1);
            JsonNode story = page.get("letter?id=" + page.idOf("nullpointer")).path("letter");

            assertThat(story.path("rootCause").asText()).contains("NullPointerException", "the account");
            assertThat(story.at("/frames/0").asText()).contains("ConsoleTruthTest");
            assertThat(story.path("host").isTextual()).isTrue();
        }
    }

    @Test
    void aSensitiveValueIsNeitherShownNorFoundUnlessRevealedAndIsReplayedWhole(TestBroker broker) {
        Command<CallBack> call = Command.of(Queue.quorum("calls").deadLetterQueue(), CallBack.class);
        Contract contract = Contract.of(call);
        broker.declare(contract);
        byte[] body = ("{\"ticket\":\"T-1\",\"phone\":\"" + PHONE + "\"}").getBytes(UTF_8);
        // A letter of another library, which names no sensitive paths.
        broker.publish(Encoded.builder("", "calls.dlq")
                .header("x-failed-queue", "calls")
                .header("x-original-exchange", "")
                .header("x-original-routing-key", "calls")
                .header("x-last-error", "cannot ring " + PHONE)
                .body(body)
                .build());
        try (ConsoleCaller revealing =
                new ConsoleCaller(ConsoleFixtures.console(contract, broker).reveal(true))) {
            revealing.read(1);
            assertThat(revealing
                            .get("letter?id=" + revealing.idOf("900123"))
                            .at("/draft/body")
                            .asText())
                    .contains(PHONE);
        }
        try (ConsoleCaller page = new ConsoleCaller(ConsoleFixtures.console(contract, broker))) {
            page.read(1);
            JsonNode view = page.get("letter?id=1");

            assertThat(view.path("issues").findValuesAsText("path")).containsExactly("phone");
            assertThat(List.of(
                            view.toString(),
                            page.get("letters").toString(),
                            page.send("GET", "api/letters/download?ids=1", "").body()))
                    .noneMatch(text -> text.contains("900123"));
            assertThat(page.get("letters?q=900123").at("/page/total").asInt()).isZero();
            assertThat(page.get("letters?q=T-1").at("/page/total").asInt()).isOne();
            assertThat(page.send(
                                    "POST",
                                    "api/letter/edit?id=1",
                                    ConsoleCaller.draft("{\"ticket\":\"T-1\",\"phone\":\"***\"}", ""))
                            .statusCode())
                    .isEqualTo(422);
            page.act("letters/replay?ids=1", "");
        }
        assertThat(broker.takeAll("calls").get(0).body()).isEqualTo(body);
    }
}
