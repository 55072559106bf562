package io.github.amqpcontract.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.testkit.TestBroker;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.util.List;
import java.util.stream.Stream;

/** A contract, and dead letters as its workers leave them. */
final class ConsoleFixtures {
    record InvoiceLine(@NotBlank String sku, @Positive int quantity) {}

    record InvoiceDue(
            @Header("x-tenant") String tenant, @NotBlank String invoiceId, List<InvoiceLine> lines) {}

    record InvoiceQuery(String invoiceId) {}

    record NoSuchInvoice(String asked) {}

    static final String DLQ = "invoices.dlq";
    public static final Event<InvoiceDue> DUE = Event.of(Exchange.topic("finance"), "invoice.due", InvoiceDue.class);
    public static final Subscription<InvoiceDue> COLLECT = DUE.consumedBy(
            Queue.quorum("invoices").retry(Retry.ttlBackoff().maxRetries(1)).deadLetterQueue());
    public static final Rpc<InvoiceQuery, InvoiceLine, NoSuchInvoice> ASK =
            Rpc.of(Queue.classic("questions").dropPoison(), InvoiceQuery.class, InvoiceLine.class, NoSuchInvoice.class);
    static final Contract CONTRACT = Contract.of(ConsoleFixtures.class);

    private ConsoleFixtures() {}

    static String body(String id, int quantity) {
        return "{\"invoiceId\":\"" + id + "\",\"lines\":[{\"sku\":\"pen\",\"quantity\":" + quantity + "}]}";
    }

    static Encoded.Builder letter(String id, String reason) {
        return Encoded.builder("", DLQ)
                .messageId(id)
                .contentType("application/json")
                .body(body(id, 1).getBytes(UTF_8))
                .header("x-tenant", "acme")
                .header("x-failed-queue", "invoices")
                .header("x-failure-kind", "rejected")
                .header("x-failed-attempts", 1)
                .header("x-last-error", reason)
                .header("x-original-routing-key", "invoice.due")
                .header("x-original-exchange", "finance")
                .header("x-failed-at", System.currentTimeMillis());
    }

    /** A console that has read these letters. */
    static ConsoleCaller open(TestBroker broker, Encoded... letters) {
        broker.declare(CONTRACT);
        Client client = broker.client(Contract.of());
        Stream.of(letters)
                .map(client::publishAsync)
                .toList()
                .forEach(sent -> sent.join().getOrThrow());
        ConsoleCaller page = new ConsoleCaller(console(CONTRACT, broker));
        page.read(letters.length);
        return page;
    }

    static WebConsole.Builder console(Contract contract, TestBroker broker) {
        return WebConsole.builder(
                contract, Connections.builder().uri(broker.uri()).build());
    }
}
