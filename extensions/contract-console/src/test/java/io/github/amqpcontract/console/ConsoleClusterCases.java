package io.github.amqpcontract.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.testkit.node.Cluster;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Three nodes take a while to start, so {@code ./run console-test} runs this. */
class ConsoleClusterCases {
    private static final int LETTERS = 200;

    @Test
    void whenANodeIsLostItsClassicQueueIsUnknownAndTheOthersGoOn() {
        try (Cluster cluster = Cluster.start(3, List.of())) {
            List<String> uris = cluster.nodes().stream()
                    .map(node -> "amqp://guest:guest@127.0.0.1:" + node.port())
                    .toList();
            // The first node gets the classic queue, and the leaders of the others.
            try (Client client = Client.builder(ConsoleFixtures.CONTRACT)
                    .uri(uris.get(0))
                    .connect()
                    .getOrThrow()) {
                IntStream.range(0, LETTERS)
                        .mapToObj(n -> client.publishAsync(
                                ConsoleFixtures.letter("m" + n, "no card").build()))
                        .toList()
                        .forEach(sent -> sent.join().getOrThrow());
            }
            Connections connections = Connections.builder().uris(uris).build();
            try (ConsoleCaller page = new ConsoleCaller(WebConsole.builder(ConsoleFixtures.CONTRACT, connections))) {
                page.read(LETTERS);

                cluster.nodes().get(0).kill();

                page.awaitAnswer("state", state -> {
                    JsonNode queues = state.at("/broker/queues");
                    assertThat(queues.toString()).doesNotContain("missing", "new dead letters");
                    assertThat(page.get("letters").at("/queues/0/left").asInt()).isZero();
                    return state.at("/broker/problem").isNull()
                            && queues.at("/questions/troubles").toString().equals("[\"no answer\"]")
                            && queues.at("/invoices/dead").asInt() == LETTERS;
                });
                assertThat(page.act("letters/replay?upTo=" + LETTERS, "")
                                .path("removed")
                                .asInt())
                        .isEqualTo(LETTERS);
                page.awaitAnswer(
                        "state",
                        state -> state.at("/broker/queues/invoices/depth").asInt() == LETTERS);
            }
        }
    }
}
