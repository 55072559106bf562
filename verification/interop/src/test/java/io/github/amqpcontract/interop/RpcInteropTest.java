package io.github.amqpcontract.interop;

import static io.github.amqpcontract.interop.NodePeer.json;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.CallFailure;
import io.github.amqpcontract.client.Client;
import org.junit.jupiter.api.Test;

class RpcInteropTest extends WithPeer {
    @Test
    void nodeGetsJavasRepliesAndErrors() throws Exception {
        broker.start(Shared.worker().serve(Shared.QUOTE, request -> switch (request.payload()
                .sku()) {
            case "tea" -> Result.ok(new Shared.Price(450));
            case "gold" -> Result.err(new Shared.SoldOut(3));
            case "bug" -> throw new IllegalStateException("a bug");
            default -> Result.err(new Shared.UnknownSku(request.payload().sku()));
        }));

        assertThat(callFromNode("tea")).isEqualTo(json("{reply: {cents: 450}}"));
        assertThat(callFromNode("tee"))
                .isEqualTo(json("{code: 'UNKNOWN_SKU', message: 'UNKNOWN_SKU', data: {sku: 'tee'}}"));
        assertThat(callFromNode("gold"))
                .isEqualTo(json("{code: 'quote/sold-out', message: 'quote/sold-out', data: {weeks: 3}}"));
        assertThat(callFromNode("bug")).isEqualTo(json("{defect: 'AMQP_CONTRACT_SERVER_FAILURE'}"));
    }

    @Test
    void javaGetsNodesRepliesAndErrors() throws Exception {
        peer.declare();
        peer.run("""
                {op: 'consume', queue: 'quotes', outcomes: [
                  {reply: {cents: 450}},
                  {code: 'UNKNOWN_SKU', message: 'never heard of it', data: {sku: 'tee'}},
                  {code: 'quote/sold-out', message: 'later', data: {weeks: 3}},
                  {code: 'ONLY_IN_TYPESCRIPT', message: 'new this week', data: {}}]}""");
        Client client = broker.connect(Client.builder(Shared.CONTRACT).compression(Compression.GZIP, 0));

        assertThat(call(client, "tea")).isEqualTo(Result.ok(new Shared.Price(450)));
        assertThat(call(client, "tee")).isEqualTo(Result.err(new CallError.Declared<>(new Shared.UnknownSku("tee"))));
        assertThat(call(client, "gold")).isEqualTo(Result.err(new CallError.Declared<>(new Shared.SoldOut(3))));
        assertThatThrownBy(() -> call(client, "new").getOrThrow())
                .isInstanceOf(CallFailure.class)
                .hasMessageContainingAll("ONLY_IN_TYPESCRIPT", "new this week");
        assertThat(peer.awaitSeen().get("payload")).isEqualTo(json("{sku: 'tea'}"));
    }

    private JsonNode callFromNode(String sku) throws Exception {
        return peer.run("{op: 'call', queue: 'quotes', request: {sku: '" + sku + "'}}");
    }

    private static Result<Shared.Price, CallError<Shared.QuoteError>> call(Client client, String sku) {
        return client.call(Shared.QUOTE, new Shared.Quote(sku), ofSeconds(30));
    }
}
