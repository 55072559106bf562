package io.github.amqpcontract.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import org.junit.jupiter.api.Test;

@AmqpTest
class ConsoleMessagesTest {
    @Test
    void sendsAValidMessageAndCallsAnRpcButSendsNoInvalidOne(TestBroker broker) {
        broker.declare(ConsoleFixtures.CONTRACT);
        broker.start(Worker.builder(ConsoleFixtures.CONTRACT)
                .partial()
                .serve(
                        ConsoleFixtures.ASK,
                        request -> request.payload().invoiceId().equals("none")
                                ? Result.err(new ConsoleFixtures.NoSuchInvoice("none"))
                                : Result.ok(new ConsoleFixtures.InvoiceLine(
                                        request.payload().invoiceId(), 2))));
        try (ConsoleCaller page = new ConsoleCaller(ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker))) {
            String send = "message/send?id=ConsoleFixtures.DUE";

            JsonNode refused =
                    page.post(send, ConsoleCaller.draft(ConsoleFixtures.body("a", 0), "{\"x-tenant\":\"acme\"}"));
            JsonNode sent = page.post(
                    send,
                    page.get("message?id=ConsoleFixtures.DUE").path("example").toString());
            JsonNode called = page.post(
                    "message/send?id=ConsoleFixtures.ASK", ConsoleCaller.draft("{\"invoiceId\":\"ink\"}", ""));
            JsonNode declared = page.post(
                    "message/send?id=ConsoleFixtures.ASK", ConsoleCaller.draft("{\"invoiceId\":\"none\"}", ""));

            assertThat(refused.findValuesAsText("path")).containsExactly("lines[0].quantity");
            assertThat(sent.path("note").asText()).contains("confirmed");
            assertThat(called.at("/reply/body").asText())
                    .isEqualToIgnoringWhitespace("{\"sku\":\"ink\",\"quantity\":2}");
            assertThat(declared.path("note").asText()).endsWith("the error NO_SUCH_INVOICE.");
            assertThat(declared.at("/reply/isError").asBoolean()).isTrue();
            assertThat(declared.at("/reply/body").asText()).isEqualToIgnoringWhitespace("{\"asked\":\"none\"}");
            assertThat(broker.takeAll("invoices"))
                    .singleElement()
                    .extracting(Encoded::routingKey)
                    .isEqualTo("invoice.due");
            assertThat(page.log).hasSize(3).first().asString().contains("sent the test message", "invoice.due");
        }
    }
}
