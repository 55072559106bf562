package io.github.amqpcontract.examples;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.Orders.Price;
import io.github.amqpcontract.examples.Orders.Quote;
import io.github.amqpcontract.examples.Orders.QuoteError;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Request;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Three calls: a reply, a declared error, and a server that refuses. */
final class RpcDemo {
    private static final Map<String, Long> CENTS = Map.of("S-1", 999L);

    private RpcDemo() {}

    static void play(TestBroker broker, DemoTranscript transcript) {
        broker.start(Worker.builder(Orders.CONTRACT).partial().serve(Orders.QUOTE, RpcDemo::quote));
        Client client = broker.client(Orders.CONTRACT);
        for (String sku : List.of("S-1", "S-2", "X-1")) {
            String answer = client.call(Orders.QUOTE, new Quote(sku), Duration.ofSeconds(5))
                    .match(
                            price -> price.cents() + " cents",
                            error -> error instanceof CallError.Declared<QuoteError> declared
                                    ? "declined: " + declared.error()
                                    : "no answer: " + error,
                            defect -> "failed: " + defect.getMessage());
            transcript.tell(sku + ": " + answer);
        }
        transcript.check(
                "S-1: 999 cents",
                "S-2: declined: UnknownSku[sku=S-2]",
                "X-1: failed: RPC on queue \"quotes\": the server failed: not our catalogue");
    }

    private static Result<Price, QuoteError> quote(Request<Quote, Price, QuoteError> request) {
        String sku = request.payload().sku();
        if (!sku.startsWith("S-")) {
            return request.reject("not our catalogue");
        }
        Long cents = CENTS.get(sku);
        return cents == null ? Result.err(new QuoteError.UnknownSku(sku)) : Result.ok(new Price(cents));
    }
}
