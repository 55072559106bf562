package io.github.amqpcontract.interop;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DeclarationsTest extends WithPeer {
    private static final String HINT = "contract.compatibleWithTypeScript() would cure this";

    @Test
    void javaStartsAfterNode() throws Exception {
        peer.declare();

        assertThat(broker.client(Shared.CONTRACT).health().state()).isSameAs(Health.State.RUNNING);
        assertThat(broker.start(Shared.worker().handle(Shared.BILL, delivery -> Result.ok()))
                        .health()
                        .state())
                .isSameAs(Health.State.RUNNING);
    }

    /** The broker compares only some arguments, and no bindings, so the two lists are compared too. */
    @Test
    void nodeStartsAfterJavaAndDeclaresTheVerySameThings() throws Exception {
        Topology ours = broker.client(Shared.CONTRACT).topology();

        JsonNode theirs = peer.declare();

        assertThat(tree(ours.exchanges().stream().collect(Collectors.toMap(Exchange::name, Exchange::type))))
                .isEqualTo(theirs.get("exchanges"));
        assertThat(tree(ours.queues().stream().collect(Collectors.toMap(Queue::name, Queue::arguments))))
                .isEqualTo(theirs.get("queues"));
        assertThat(ours.bindings().stream().map(DeclarationsTest::described))
                .containsExactlyInAnyOrderElementsOf(theirs.get("bindings"));
    }

    @Test
    void aMismatchThatCompatibilityWouldCureSaysSo() throws Exception {
        peer.declare();

        for (Source<?> source : List.of(Shared.BILL, Shared.CLASSIC_BACKOFF)) {
            assertThat(refusal(Contract.of(source, Shared.FAILED_JOBS)))
                    .contains(source.queue().name(), HINT);
        }
    }

    @Test
    void aMismatchThatItWouldNotCureMakesNoSuchPromise() throws Exception {
        peer.declare();
        Queue longer = Queue.quorum("quorum-requeue").deadLetter(Shared.FAILED).messageTtl(ofSeconds(5));
        Contract differs = Contract.of(Shared.job(longer), Shared.FAILED_JOBS);

        assertThat(refusal(differs)).contains("quorum-requeue").doesNotContain(HINT);
        assertThat(refusal(differs.compatibleWithTypeScript()))
                .contains("x-message-ttl")
                .doesNotContain(HINT);
    }

    @Test
    void nodeCannotStartAfterAContractThatIsNotCompatible() {
        broker.declare(Contract.of(Shared.class));

        assertThatThrownBy(peer::declare).hasMessageContaining("PRECONDITION_FAILED");
    }

    private String refusal(Contract contract) {
        return Client.builder(contract)
                .uri(broker.uri())
                .connect()
                .match(
                        client -> {
                            client.close();
                            return "it connected";
                        },
                        error -> "it is invalid",
                        Throwable::getMessage);
    }

    private static JsonNode described(Binding binding) {
        ObjectNode described = NodePeer.JSON
                .createObjectNode()
                .put("from", binding.exchange().name())
                .put("key", binding.key());
        binding.toQueue().ifPresent(queue -> described.put("queue", queue.name()));
        binding.toExchange().ifPresent(exchange -> described.put("exchange", exchange.name()));
        binding.arguments().forEach(described::putPOJO);
        return described;
    }

    /** Through text, so that an Integer and a Long come out alike. */
    private static JsonNode tree(Object value) throws IOException {
        return NodePeer.json(NodePeer.JSON.writeValueAsString(value));
    }
}
