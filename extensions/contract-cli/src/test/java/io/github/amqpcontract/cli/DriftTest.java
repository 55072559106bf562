package io.github.amqpcontract.cli;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import com.sun.net.httpserver.HttpServer;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.tools.Drift;
import io.github.amqpcontract.tools.ManagementApi;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against the real management plugin, as a user who may only look. Each remedy is run, to see that it mends. */
class DriftTest {
    public record Placed(String id) {}

    public static final class Warehouse {
        public static final Exchange ORDERS = Exchange.topic("orders");
        public static final Queue BILLING =
                Queue.quorum("billing").retry(Retry.ttlBackoff().maxRetries(1)).deadLetterQueue();
        public static final Event<Placed> PLACED = Event.of(ORDERS, "order.placed", Placed.class);
        public static final Subscription<Placed> BILL = PLACED.consumedBy(BILLING);

        private Warehouse() {}
    }

    public static final class Shared {
        public static final Subscription<Placed> BILL = Warehouse.BILL;
        static final Contract CONTRACT = Contract.of(Shared.class).compatibleWithTypeScript();

        private Shared() {}
    }

    public static final class Replacing {
        static final Queue OLD = Queue.classic("old").dropPoison();
        static final Queue NEXT = Queue.classic("next").dropPoison();
        public static final Subscription<Placed> BILL = Warehouse.PLACED.consumedBy(NEXT.replaces(OLD));

        private Replacing() {}
    }

    private static final Contract WAREHOUSE = Contract.of(Warehouse.class);

    private final ManagementNode node = ManagementNode.get();
    private final String host = node.newVirtualHost();
    private final ManagementApi api = node.api(host);

    @Test
    void whatTheLibraryDeclaresHasNoDriftAndNeitherHasWhatBelongsToOthers() throws Exception {
        Exchange headers = Exchange.headers("by header").alternate(Exchange.fanout("rest"));
        Contract contract = WAREHOUSE.and(Contract.of(
                Event.of(headers, "", Placed.class)
                        .consumedBy(Queue.classic("urgent").maxPriority(5).dropPoison())
                        .matchAll(Map.of("level", 3, "rush", true)),
                Queue.stream("history").maxAge(ofDays(7))));
        node.declare(contract, host);
        try (Connection connection = node.connect(host)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("theirs", true, false, false, null);
            channel.queueBind("theirs", "orders", "#");
        }
        policy("policies", "theirs", "^theirs$", "all", 0, "{\"expires\": 600000}");

        assertThat(drift(contract)).isEmpty();
    }

    @Test
    void whatIsMissingIsListedAndItsRemediesDeclareWhatTheLibraryAccepts() throws Exception {
        List<Drift> findings = drift(WAREHOUSE);

        assertThat(findings)
                .extracting(Drift::kind, Drift::resource, Drift::name)
                .containsExactlyInAnyOrder(
                        tuple("missing", "exchange", "orders"),
                        tuple("missing", "exchange", "billing.dlx"),
                        tuple("missing", "queue", "billing"),
                        tuple("missing", "queue", "billing-wait-1000ms"),
                        tuple("missing", "queue", "billing.dlq"),
                        tuple("missing", "binding", "billing"),
                        tuple("missing", "binding", "billing.dlq"));
        assertThat(drift(WAREHOUSE)).as("looking changed nothing").isEqualTo(findings);
        mend(WAREHOUSE);
        node.declare(WAREHOUSE, host);
    }

    @Test
    void otherSettingsAndStaleBindingsAreNamedWhateverTheNamesHold() throws Exception {
        String name = "it's $(a) \"b\"/ü+%";
        Queue queue = Queue.classic(name).dropPoison();
        Exchange headers = Exchange.headers("h");
        Queue kept = Queue.classic("kept").dropPoison();
        node.declare(
                Contract.of(
                        Binding.of(Exchange.direct("orders"), queue.maxLength(5), "a"),
                        Binding.of(headers, kept, "").argument("k", "old"),
                        Binding.of(Exchange.topic("t"), kept, "old/%.#")),
                host);
        Contract contract = Contract.of(
                Binding.of(Exchange.topic("orders"), queue.messageTtl(ofMillis(9)), "a"),
                Binding.of(headers, kept, "").argument("k", "new"));

        assertThat(drift(contract))
                .extracting(drift -> drift.kind() + ": " + drift)
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("different")
                                .contains("type is direct on the broker and topic in"),
                        line -> assertThat(line)
                                .contains(
                                        name,
                                        "x-max-length is 5 on the broker and not set in",
                                        "x-message-ttl is not set"),
                        line -> assertThat(line).startsWith("missing").contains("{k=\"new\"}"),
                        line -> assertThat(line).startsWith("stale-binding").contains("{k=\"old\"}"),
                        line -> assertThat(line).startsWith("stale-binding").contains("old/%.#"));
        try (Connection connection = node.connect(host)) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            channel.basicPublish("orders", "a", null, new byte[0]);
            channel.waitForConfirmsOrDie(10_000);

            for (Drift drift : drift(contract)) {
                ManagementNode.shell(drift.remedy());
            }

            assertThat(channel.messageCount(name))
                    .as("no remedy costs a message")
                    .isOne();
        }
        assertThat(drift(contract)).extracting(Drift::kind).containsExactly("different", "different");
        assertThat(drift(contract).get(1).description()).contains("replaces()", "migrate");
    }

    @Test
    void delaysPartitionsAndPerInstanceQueuesAreComparedAsTheyStandOnTheBroker() throws Exception {
        Event<Placed> placed = Warehouse.PLACED.partitionedBy("id").delayable(Duration.ofSeconds(1));
        Queue ledger = Queue.quorum("ledger").partitions(2).deadLetterQueue();
        Contract contract = Contract.of(placed.consumedBy(ledger), placed.consumedBy(Queue.perInstance("cache")));
        node.declare(contract, host);
        assertThat(drift(contract)).isEmpty();

        node.declare(contract.and(Contract.of(Binding.of(Warehouse.ORDERS, ledger, "old"))), host);
        policy("policies", "p", "delay", "queues", 0, "{\"message-ttl\": 600, \"overflow\": \"reject-publish\"}");

        assertThat(drift(contract))
                .extracting(Drift::kind, Drift::name)
                .containsExactlyInAnyOrder(
                        tuple("stale-binding", "ledger.partitions"),
                        tuple("policy", "orders.delay-level-1000ms"),
                        tuple("policy", "orders.delay-stranded"));
        mend(contract);
    }

    @Test
    void aQueueThatIsLeftBoundIsNamedOnceItIsFullOrHasNoConsumer() throws Exception {
        Queue audit = Queue.classic("audit").maxLength(2).rejectPublish().dropPoison();
        Queue served = Queue.quorum("served").deadLetterQueue();
        node.declare(
                WAREHOUSE.and(Contract.of(
                        Warehouse.PLACED.consumedBy(audit),
                        Warehouse.PLACED.consumedBy(served),
                        Warehouse.PLACED.consumedBy(Queue.quorum("left").deadLetterQueue()))),
                host);
        try (Connection connection = node.connect(host)) {
            Channel channel = connection.createChannel();
            channel.basicConsume(served.name(), true, new DefaultConsumer(channel));
            for (int i = 0; i < 3; i++) {
                channel.basicPublish("orders", "order.placed", null, new byte[0]);
            }

            await().atMost(Duration.ofSeconds(40))
                    .untilAsserted(() -> assertThat(drift(WAREHOUSE))
                            .allMatch(drift -> drift.remedy().startsWith("#"))
                            .extracting(Drift::kind, Drift::name)
                            .containsExactly(tuple("full", "audit"), tuple("unconsumed", "left")));
        }
    }

    @Test
    void anotherNumberOfPartitionsIsOneFindingWithNothingToDeclareOrBind() {
        Event<Placed> placed = Warehouse.PLACED.partitionedBy("id");
        Queue ledger = Queue.quorum("ledger").dropPoison();
        node.declare(Contract.of(placed.consumedBy(ledger.partitions(2))), host);

        for (Queue changed : List.of(ledger.partitions(4), ledger)) {
            assertThat(drift(Contract.of(placed.consumedBy(changed))))
                    .singleElement()
                    .matches(drift -> drift.remedy().startsWith("#"))
                    .asString()
                    .contains("2 partitions on the broker", "replaces()");
        }
    }

    @Test
    void aReplacedQueueIsNoDriftUntilItIsRetiredAndAStaleProcessDeclaresItAgain() throws Exception {
        Contract stale = Contract.of(Warehouse.PLACED.consumedBy(Replacing.OLD));
        Contract replacing = Contract.of(Replacing.class);
        node.declare(stale, host);
        node.declare(replacing, host);
        assertThat(drift(replacing)).isEmpty();

        assertThat(CommandRun.of(
                                "migrate",
                                Replacing.class.getName(),
                                "--uri",
                                node.uri(host),
                                "--management",
                                node.url(),
                                "--yes")
                        .code())
                .isZero();
        assertThat(drift(replacing)).isEmpty();

        node.declare(stale, host);
        for (Contract contract : List.of(replacing, Contract.of(Warehouse.PLACED.consumedBy(Replacing.NEXT)))) {
            assertThat(drift(contract))
                    .extracting(Drift::kind, Drift::name, Drift::remedy)
                    .containsExactly(tuple("replaced", "old", "amqp-contract migrate CLASS"));
        }
    }

    @Test
    void aQueueWithTheDeliveryLimitOfAnEarlierReleaseOrOfTypeScriptHasNoDrift() {
        Queue ours = Queue.quorum("ours").deadLetterQueue();
        Queue shared = Queue.quorum("shared").retry(Retry.immediateRequeue()).dropPoison();
        node.declare(Contract.of(ours.deliveryLimit(20)), host);
        node.declare(Contract.of(shared.deliveryLimit(4)).compatibleWithTypeScript(), host);

        assertThat(drift(Contract.of(ours))).isEmpty();
        assertThat(drift(Contract.of(shared).compatibleWithTypeScript())).isEmpty();
        assertThat(drift(Contract.of(ours.deliveryLimit(21), shared)))
                .extracting(Drift::name)
                .containsExactlyInAnyOrder("ours", "shared");
    }

    @Test
    void anExistingQueueOrExchangeOnlyHasToBeThere() throws Exception {
        Exchange orders = Exchange.topic("orders").existing();
        Contract contract = Contract.of(Event.of(orders, "a", Placed.class)
                .consumedBy(Queue.quorum("theirs").existing().dropPoison()));
        assertThat(drift(contract))
                .filteredOn(drift -> !drift.resource().equals("binding"))
                .hasSize(2)
                .allMatch(drift -> drift.description().contains("ask its owner"));

        Exchange real = Exchange.topic("orders").durable(false).argument("x-team", "sales");
        Queue theirs = Queue.classic("theirs").maxLength(3);
        node.declare(Contract.of(Binding.of(real, theirs, "a"), Binding.of(real, theirs, "b")), host);
        policy("policies", "all", ".*", "all", 0, "{\"expires\": 600000}");

        assertThat(drift(contract)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            policies          | {"expires": 600000}                               | billing billing-wait-1000ms billing.dlq
            operator-policies | {"expires": 600000}                               | billing billing-wait-1000ms billing.dlq
            policies          | {"delivery-limit": 1000}                          | billing-wait-1000ms billing.dlq
            policies          | {"message-ttl": 60000}                            | billing.dlq
            policies          | {"max-length": 10}                                | billing.dlq
            policies          | {"max-length": 10, "overflow": "reject-publish"}  |
            policies          | {"overflow": "drop-head"}                         | billing billing-wait-1000ms
            policies          | {"alternate-exchange": "rest"}                    | orders
            """)
    void aPolicyIsReportedWhereItUndoesAGuarantee(String collection, String definition, String harmed)
            throws Exception {
        node.declare(WAREHOUSE, host);
        policy(collection, "everywhere", ".*", collection.equals("policies") ? "all" : "queues", 3, definition);

        List<Drift> findings = drift(WAREHOUSE);

        assertThat(findings)
                .allMatch(drift ->
                        drift.kind().equals("policy") && drift.description().contains("\"everywhere\""));
        assertThat(findings.stream().map(Drift::name).sorted().collect(Collectors.joining(" ")))
                .isEqualTo(Objects.toString(harmed, ""));
        mend(WAREHOUSE);
        for (Drift mended : findings) {
            assertThat(appliedByTheBroker(mended.resource(), mended.name()))
                    .contains("amqp-contract.")
                    .doesNotContain("everywhere");
        }
    }

    @Test
    void thePolicyThatCountsIsTheOneThatTheBrokerApplies() throws Exception {
        Contract contract = Contract.of(
                Queue.classic("a1"),
                Queue.quorum("a2"),
                Queue.quorum("b1"),
                Queue.stream("s1").maxAge(ofDays(7)));
        node.declare(contract, host);
        policy("policies", "low", "[[:digit:]]$", "queues", 1, "{\"expires\": 600000}");
        policy(
                "policies",
                "not-for-classic",
                "^a",
                "queues",
                2,
                "{\"expires\": 600000, \"delivery-limit\": 2147483647}");
        policy("policies", "exchanges-only", ".*", "exchanges", 9, "{\"expires\": 600000}");
        policy("policies", "retention", "1", "queues", 5, "{\"max-age\": \"1D\"}");

        Map<String, String> expected = Map.of("a1", "low", "a2", "not-for-classic", "b1", "low", "s1", "retention");
        List<Drift> findings = drift(contract);

        assertThat(findings.stream().map(Drift::name).distinct())
                .containsExactlyInAnyOrderElementsOf(expected.keySet());
        for (Drift drift : findings) {
            assertThat(drift.description()).contains("\"" + expected.get(drift.name()) + "\"");
            assertThat(appliedByTheBroker("queue", drift.name())).contains("\"" + expected.get(drift.name()) + "\"");
        }
    }

    @Test
    void aVirtualHostOfSeveralPagesIsReadToItsEnd() throws Exception {
        node.eval("""
                [rabbit_exchange:declare(rabbit_misc:r(<<"%s">>, exchange, <<"a", (integer_to_binary(N))/binary>>),
                    topic, true, false, false, [], <<"test">>) || N <- lists:seq(1, 510)], ok""".formatted(host));
        node.declare(Contract.of(Exchange.topic("z")), host);

        assertThat(drift(Contract.of(Exchange.topic("a1"), Exchange.direct("z"), Exchange.topic("zz"))))
                .extracting(Drift::kind, Drift::name)
                .containsExactly(tuple("different", "z"), tuple("missing", "zz"));
    }

    @Test
    void theCommandExitsWithOneForDriftAndTakesItsLoginFromTheBrokersUri() throws Exception {
        String name = Warehouse.class.getName();
        CommandRun drifted = CommandRun.of(
                "drift", name, "--management", node.url() + "/#/queues", "--uri", node.uri(host), "--json");
        node.declare(WAREHOUSE, host);
        CommandRun clean = CommandRun.of(
                Map.of("AMQP_MANAGEMENT_URL", node.url().replace("//", "//reader:s3cre%74@")),
                InputStream.nullInputStream(),
                "drift",
                name,
                "--vhost",
                host);

        assertThat(drifted.code()).as(drifted.err()).isEqualTo(1);
        assertThat(drifted.json().path("ok").asBoolean(true)).isFalse();
        assertThat(drifted.json().path("findings"))
                .hasSize(7)
                .allMatch(finding -> finding.path("remedy").asText().startsWith("curl"));
        assertThat(clean.code()).as(clean.err()).isZero();
        assertThat(clean.out()).contains("0 findings").doesNotContain("s3cre");
    }

    @Test
    void aClassIsComparedAsItsOwnContractDeclaresIt() {
        node.declare(Shared.CONTRACT, host);

        CommandRun run =
                CommandRun.of("drift", Shared.class.getName(), "--management", node.url(), "--uri", node.uri(host));

        assertThat(run.code()).as(run.out()).isZero();
    }

    @Test
    void anApiThatCannotBeReadExitsWithTwoAndShowsNoPassword() {
        String login = node.url().replace("//", "//reader:s3cret@");
        Map.of(
                        "refused the user", List.of(login.replace("s3cret", "s3cret-not"), host),
                        "virtual host \"nowhere\"", List.of(login, "nowhere"),
                        "cannot be read", List.of(login.replace("http", "ftp"), host))
                .forEach((complaint, target) -> {
                    CommandRun run = CommandRun.of(
                            "drift",
                            Warehouse.class.getName(),
                            "--management",
                            target.get(0),
                            "--vhost",
                            target.get(1));

                    assertThat(run.code()).isEqualTo(2);
                    assertThat(run.out()).isEmpty();
                    assertThat(run.err()).contains(complaint).doesNotContain("s3cret");
                });
    }

    @Test
    void aRedirectIsNotFollowedAndASilentServerTimesOut() throws Exception {
        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/moved", exchange -> {
            asked.add(exchange.getRequestMethod());
            exchange.getResponseHeaders().add("Location", "/moved/again");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/silent", exchange -> exchange.sendResponseHeaders(200, 10));
        server.start();
        String url = "http://localhost:" + server.getAddress().getPort();
        try {
            assertThat(ManagementApi.at(url + "/moved").drift(WAREHOUSE).toString())
                    .contains("Defect", "HTTP 302");
            assertThat(asked).containsExactly("GET");
            assertThat(ManagementApi.at(url + "/silent")
                            .timeout(ofMillis(200))
                            .drift(WAREHOUSE)
                            .toString())
                    .contains("did not answer within 200 ms");
        } finally {
            server.stop(0);
        }
        assertThat(ManagementApi.at(null).drift(WAREHOUSE).isErr()).isTrue();
        assertThat(api.drift(null).isErr()).isTrue();
    }

    private List<Drift> drift(Contract contract) {
        return api.drift(contract).getOrThrow();
    }

    private void mend(Contract contract) throws Exception {
        for (Drift drift : drift(contract)) {
            assertThat(drift.remedy()).doesNotContain(ManagementNode.PASSWORD);
            ManagementNode.shell(drift.remedy());
        }
        assertThat(drift(contract)).isEmpty();
    }

    private void policy(String collection, String name, String pattern, String applyTo, int priority, String definition)
            throws Exception {
        node.policy(host, collection, name, pattern, applyTo, priority, definition);
    }

    private String appliedByTheBroker(String resource, String name) {
        return node.eval("""
                {ok, Found} = rabbit_%s:lookup(rabbit_misc:r(<<"%s">>, %s, <<"%s">>)),
                {rabbit_policy:name(Found), rabbit_policy:name_op(Found)}""".formatted(resource.equals("queue") ? "amqqueue" : resource, host, resource, name));
    }
}
