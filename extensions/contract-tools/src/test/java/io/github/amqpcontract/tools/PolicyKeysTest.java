package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What drift makes of each policy key. A stand-in for the management API lists the policies, because no one broker knows
 * them all: some keys came with RabbitMQ 4.3, and some went with 3.
 */
class PolicyKeysTest {
    public record Order(String id, String region) {}

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Exchange SHOP = Exchange.topic("shop");
    private static final Event<Order> PLACED =
            Event.of(SHOP, "placed", Order.class).partitionedBy("id");

    private static final Contract CONTRACT = Contract.of(
            PLACED.consumedBy(Queue.quorum("latest").maxLength(5).dropHead().deadLetterQueue()),
            PLACED.consumedBy(Queue.classic("recent").maxLength(5).dropPoison()).via(Exchange.topic("bridge")),
            PLACED.consumedBy(Queue.quorum("ledger").partitions(2).dropPoison()),
            PLACED.consumedBy(Queue.perInstance("cache")),
            Binding.of(SHOP, Queue.stream("history"), "#"));

    private final Map<String, ObjectNode> policies = new ConcurrentHashMap<>();
    private HttpServer server;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/", request -> {
            String collection = request.getRequestURI().getPath().split("/", -1)[2];
            List<ObjectNode> items = policies.entrySet().stream()
                    .filter(policy -> policy.getKey().startsWith(collection + "/"))
                    .map(Map.Entry::getValue)
                    .toList();
            byte[] body = request.getRequestURI().getQuery() == null
                    ? JSON.writeValueAsBytes(items)
                    : "{\"items\": []}".getBytes(UTF_8);
            request.getResponseHeaders().add("Connection", "close");
            request.sendResponseHeaders(200, body.length);
            request.getResponseBody().write(body);
            request.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "overflow": "reject-publish"                              | latest recent
            "overflow": "reject-publish-dlx"                          | recent
            "consumer-timeout": 60000                                 | cache latest ledger.partition-0 ledger.partition-1 recent
            "consumer-timeout": 3600000                               |
            "delayed-retry-type": "all", "delayed-retry-min": 1000    | latest latest.dlq ledger.partition-0 ledger.partition-1
            "delayed-retry-type": "all"                               |
            "delayed-retry-type": "disabled", "delayed-retry-min": 5  |
            "federation-upstream-set": "all"                          | latest.dlx ledger.partition-0 ledger.partition-1
            "federation-upstream": "east"                             | latest.dlx ledger.partition-0 ledger.partition-1
            "federation-upstream-pattern": "^e"                       | latest.dlx ledger.partition-0 ledger.partition-1
            "alternate-exchange": "rest"                              | bridge shop
            "dead-letter-exchange": "elsewhere"                       |
            "dead-letter-exchange": "shop"                            | cache ledger.partition-0 ledger.partition-1 recent
            "dead-letter-strategy": "at-most-once"                    |
            "message-ttl": 60000                                      | cache latest.dlq ledger.partition-0 ledger.partition-1 recent
            "ha-mode": "all", "ha-promote-on-shutdown": "always"      | recent
            "ha-mode": "all", "ha-sync-mode": "automatic"             |
            "shards-per-node": 2                                      | bridge latest.dlx ledger.partitions ledger.unstamped-of-2 shop
            "max-age": "1D"                                           | history
            "delivery-limit": 10                                      | latest latest.dlq ledger.partition-0 ledger.partition-1
            "delivery-limit": 1000                                    | latest.dlq
            "delivery-limit": -1                                      |
            "queue-mode": "lazy", "queue-version": 2                  |
            "queue-leader-locator": "balanced"                        |
            "target-group-size": 3, "max-in-memory-length": 1         |
            "consumer-disconnected-timeout": 1000                     |
            "stream-max-segment-size-bytes": 1000                     |
            """)
    void aKeyIsReportedWhereItDoesHarmAndTheRemediesEndThat(String definition, String harmed) throws IOException {
        policy("policies", ".*", definition);

        assertThat(names(CONTRACT)).isEqualTo(Objects.toString(harmed, ""));
        mend(CONTRACT);
    }

    @Test
    void federationIsReportedOnTheWayIntoTheDelaysAndNotOnTheirExchange() throws IOException {
        Contract delayed = Contract.of(
                PLACED.delayable(ofSeconds(1)).consumedBy(Queue.quorum("q").dropPoison()));
        policy("policies", "^shop", "\"federation-upstream-set\": \"all\"");

        assertThat(names(delayed)).isEqualTo("shop.delay-entrance");
        mend(delayed);
    }

    @Test
    void aDeadLetterKeyIsReportedOnlyWhereDelayedMessagesNeedTheirOwn() throws IOException {
        Queue queue = Queue.quorum("q").dropPoison();
        Contract varying = Contract.of(Event.of(SHOP, "placed.{region}", Order.class)
                .delayable(ofSeconds(1))
                .consumedBy(queue));
        policy("policies", ".*", "\"dead-letter-exchange\": \"my-dlx\", \"dead-letter-routing-key\": \"mine\"");

        assertThat(names(Contract.of(PLACED.delayable(ofSeconds(1)).consumedBy(queue))))
                .isEmpty();
        assertThat(names(varying))
                .isEqualTo("shop.delay-due-placed.* shop.delay-level-1000ms shop.delay-level-250ms"
                        + " shop.delay-level-500ms");
        mend(varying);
    }

    @Test
    void aHarmThatARemedyWouldUncoverIsReportedWithIt() throws IOException {
        Contract contract = Contract.of(Queue.quorum("q").maxLength(5).dropHead());
        policy("operator-policies", ".*", "\"overflow\": \"reject-publish\"");
        policy("policies", ".*", "\"overflow\": \"reject-publish\", \"max-length\": 2");

        assertThat(findings(contract))
                .extracting(drift -> drift.description().replaceFirst(" to .*", ""))
                .containsExactly(
                        "The operator policy \"p\" sets overflow",
                        "The policy \"p\" sets overflow",
                        "The policy \"p\" sets max-length");
        mend(contract);
    }

    private void policy(String collection, String pattern, String definition) throws IOException {
        ObjectNode policy = JSON.createObjectNode().put("name", "p").put("pattern", pattern);
        policies.put(collection + "/p", policy.set("definition", JSON.readTree("{" + definition + "}")));
    }

    private List<Drift> findings(Contract contract) {
        return ManagementApi.at("http://localhost:" + server.getAddress().getPort())
                .drift(contract)
                .getOrThrow()
                .stream()
                .filter(drift -> drift.kind().equals("policy"))
                .toList();
    }

    private String names(Contract contract) {
        return findings(contract).stream().map(Drift::name).distinct().sorted().collect(Collectors.joining(" "));
    }

    /** Takes the policy out of each command, as the broker would. */
    private void mend(Contract contract) throws IOException {
        for (Drift drift : findings(contract)) {
            String[] quoted = drift.remedy().split("'", -1);
            String[] path = quoted[3].split("/", -1);
            policies.put(path[4] + "/" + path[6], ((ObjectNode) JSON.readTree(quoted[5])).put("name", path[6]));
        }
        assertThat(findings(contract)).isEmpty();
    }
}
