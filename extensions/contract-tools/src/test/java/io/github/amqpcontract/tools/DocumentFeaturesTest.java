package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Subscription;
import java.io.IOException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Servers, retry policies, other formats and sealed subscriptions, in AsyncAPI, in {@code diff} and in the diagram. */
class DocumentFeaturesTest {
    public sealed interface OrderEvent {}

    public record Placed(String id) implements OrderEvent {}

    public record Shipped(String id) implements OrderEvent {}

    public record SoldOut(
            int weeks, @Header(Rpc.ERROR_MESSAGE) String message) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Queue QUEUE =
            Queue.quorum("q").retry(Retry.ttlBackoff()).deadLetterQueue();
    private static final Event<Placed> PLACED = Event.of(ORDERS, "order.placed", Placed.class);
    private static final Event<Shipped> SHIPPED = Event.of(ORDERS, "order.shipped", Shipped.class);
    private static final Subscription<OrderEvent> AUDIT =
            Event.of(ORDERS, "order.any", OrderEvent.class).consumedBy(QUEUE, "order.#");

    /** Also goes through the official parser. */
    static AsyncApi api() {
        return AsyncApi.of(contract())
                .description("Orders.")
                .server("production", "amqps://ann:s3cret@broker.example.com:5671/shop?heartbeat=5");
    }

    private static Contract contract() {
        return Contract.of(
                PLACED,
                SHIPPED,
                AUDIT,
                Command.external(Exchange.ofType("spread", "x-consistent-hash"), "image", Schema.bytes()),
                Rpc.of(
                        Queue.classic("quotes").argument("x-dead-letter-exchange", "theirs"),
                        Schema.text(),
                        Schema.text(),
                        SoldOut.class));
    }

    private static JsonNode document() throws IOException {
        return new ObjectMapper().readTree(api().json().getOrThrow());
    }

    @Test
    void aServerHasNoLogin() throws IOException {
        assertThat(document().at("/servers/production"))
                .hasToString(
                        "{\"host\":\"broker.example.com:5671\",\"protocol\":\"amqps\",\"protocolVersion\":\"0.9.1\",\"pathname\":\"/shop\"}");
        assertThat(document().at("/info/description").asText()).isEqualTo("Orders.");
        Stream.of("amqp://ann:s3/cret@host", "http://ann:s3cret@host", "amqp://ann:s3 cret@host", null)
                .forEach(uri -> assertThat(api().server("test", uri).json().toString())
                        .contains("Err", "server test")
                        .doesNotContain("cret"));
    }

    @Test
    void aQueueTellsItsRetryPolicy() throws IOException {
        assertThat(document().at("/channels/q/x-amqp-retry"))
                .hasToString(
                        "{\"mode\":\"ttl-backoff\",\"maxRetries\":3,\"initialDelayMs\":1000,\"maxDelayMs\":30000,\"backoffMultiplier\":2.0,\"jitter\":true}");
        assertThat(document().at("/channels/q/description").asText())
                .contains("retried up to 3 times", "dead-lettered to exchange \"q.dlx\"");
    }

    @Test
    void formatsPluginsAndErrorMessagesAreShownAsTheyAreOnTheWire() throws IOException {
        JsonNode document = document();

        assertThat(document.at("/components/messages/Bytes/contentType").asText())
                .isEqualTo("application/octet-stream");
        assertThat(document.at("/components/schemas/Bytes/format").asText()).isEqualTo("binary");
        assertThat(document.at("/channels/Bytes/bindings/amqp/exchange/x-type").asText())
                .isEqualTo("x-consistent-hash");
        assertThat(document.at("/components/messages/SoldOut").toString()).doesNotContain(Rpc.ERROR_MESSAGE);
        assertThat(Diffs.between(contract(), contract())).isEmpty();
        assertThat(Diagram.mermaid(contract()).getOrThrow())
                .contains("x-consistent-hash exchange", "theirs<br/>exchange", "<br/>command");
    }

    @Test
    void aSealedSubscriptionReceivesEachCaseAndANewOneBreaksItsOldConsumers() throws IOException {
        assertThat(document().at("/operations/receive.q/messages").findValuesAsText("$ref"))
                .containsExactly(
                        "#/channels/q/messages/OrderEvent",
                        "#/channels/q/messages/Placed",
                        "#/channels/q/messages/Shipped");
        assertThat(Diffs.between(Contract.of(PLACED, AUDIT), Contract.of(PLACED, SHIPPED, AUDIT)))
                .extracting(Diffs::brief)
                .containsExactly("subscription-added Shipped: old consumers");
    }

    @Test
    void anotherFormatBreaksAndASchemaInAnUnknownLanguageWarns() {
        Format<byte[]> avro =
                Format.of(byte[].class, "avro/binary", (bytes, limits) -> bytes, (message, limits) -> message.body());
        Function<String, Contract> described = text -> Contract.of(Command.of(
                QUEUE,
                Schema.from(avro.describedAs("application/vnd.apache.avro;version=1.9.0", TextNode.valueOf(text)))));

        assertThat(Diffs.between(
                        Contract.of(Command.of(QUEUE, Placed.class)), Contract.of(Command.of(QUEUE, Schema.text()))))
                .extracting(Change::kind, Change::isBreaking)
                .containsExactly(tuple("format-changed", true));
        assertThat(Diffs.between(described.apply("int"), described.apply("int")))
                .isEmpty();
        assertThat(Diffs.between(described.apply("int"), described.apply("long")))
                .extracting(Change::kind, Change::isBreaking)
                .containsExactly(tuple("schema-changed", false));
    }
}
