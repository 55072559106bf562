package io.github.amqpcontract.cli;

import static io.github.amqpcontract.cli.ShopTraffic.BILL;
import static io.github.amqpcontract.cli.ShopTraffic.BURST;
import static io.github.amqpcontract.cli.ShopTraffic.CONTRACT;
import static io.github.amqpcontract.cli.ShopTraffic.NOTICE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.Drift;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Under each everyday policy, either nothing is lost or stuck, or drift names the policy and its remedy works. These take
 * minutes, so {@code ./run policies} runs them, on RabbitMQ 4.
 */
class PolicyCases {
    private static final String REFUSE_WHEN_FULL = "{\"max-length\": 8000000, \"overflow\": \"reject-publish\"}";

    private final ManagementNode node = ManagementNode.get();
    private final String host = node.newVirtualHost();

    @BeforeAll
    static void enableFederation() {
        ManagementNode.get().eval("""
                {ok, File} = application:get_env(rabbit, enabled_plugins_file),
                ok = file:write_file(File, "[rabbitmq_management, rabbitmq_federation]."),
                {ok, _, _} = rabbit_plugins:ensure(File), ok""");
    }

    @BeforeEach
    void keepTheBrokersOwnPace() {
        offerHeldMessagesEvery(180_000);
    }

    @AfterEach
    void deleteTheVirtualHost() {
        node.eval("ok = rabbit_vhost:delete(<<\"%s\">>, <<\"test\">>)".formatted(host));
    }

    /** The examples of RabbitMQ's documentation apply to everything here, whatever their patterns are there. */
    @ParameterizedTest(name = "{0}: {3}")
    @CsvSource(delimiter = '|', textBlock = """
            RabbitMQ   | policies          | queues         | {"message-ttl": 60000}                                                          | true
            RabbitMQ   | policies          | queues         | {"expires": 1800000}                                                            | true
            RabbitMQ   | operator-policies | queues         | {"expires": 1800000}                                                            | true
            RabbitMQ   | policies          | queues         | {"max-length": 1000}                                                            | true
            RabbitMQ   | policies          | queues         | {"max-length-bytes": 1048576}                                                   | true
            RabbitMQ   | policies          | queues         | {"dead-letter-exchange": "my-dlx"}                                              | false
            RabbitMQ   | policies          | queues         | {"dead-letter-exchange": "my-dlx", "dead-letter-routing-key": "my-routing-key"} | true
            RabbitMQ   | policies          | quorum_queues  | {"delivery-limit": 50, "dead-letter-exchange": "redeliveries.limit.dlx"}        | true
            RabbitMQ   | policies          | quorum_queues  | {"delivery-limit": -1}                                                          | false
            RabbitMQ   | policies          | quorum_queues  | {"dead-letter-strategy": "at-least-once", "overflow": "reject-publish"}         | false
            RabbitMQ   | policies          | quorum_queues  | {"consumer-timeout": 3600000}                                                   | false
            RabbitMQ   | policies          | exchanges      | {"alternate-exchange": "my-ae"}                                                 | true
            RabbitMQ   | policies          | all            | {"federation-upstream-set": "all", "message-ttl": 60000}                        | true
            Our own    | operator-policies | queues         | {"overflow": "drop-head"}                                                       | true
            Amazon MQ  | policies          | all            | {"queue-mode": "lazy", "max-length": 8000000, "overflow": "reject-publish"}     | false
            Amazon MQ  | policies          | queues         | {"max-length": 8000000, "overflow": "reject-publish"}                           | false
            Amazon MQ  | operator-policies | classic_queues | {"queue-version": 2}                                                            | false
            CloudAMQP  | policies          | queues         | {"expires": 2419200000}                                                         | true
            """)
    void nothingIsLostOrStuckOnceWhatDriftNamesIsMended(
            String source, String collection, String applyTo, String definition, boolean harmful) throws Exception {
        node.policy(host, collection, "everyday", ".*", applyTo, 0, definition);
        try (ShopTraffic traffic = new ShopTraffic(host)) {
            List<Drift> findings = drift();
            assertThat(findings).allMatch(drift -> drift.description().contains("policy \"everyday\""));
            assertThat(!findings.isEmpty()).as("%s: %s", source, findings).isEqualTo(harmful);
            mend(findings);
            assertThat(drift()).isEmpty();

            traffic.sendEverything();

            traffic.awaitNothingLostOrStuck();
        }
    }

    @Test
    void theRemediesKeepEveryQueueFromAnExpiryAndATimeToLiveThatStrikeDuringTheTest() throws Exception {
        node.policy(host, "operator-policies", "expiry", ".*", "queues", 0, "{\"expires\": 1000}");
        policy("wait|delay|dlq", "{\"message-ttl\": 50}");
        mend(drift().stream().filter(drift -> drift.kind().equals("policy")).toList());

        outliveAnUnusedQueue();
    }

    @Test
    void theShieldInTheManualCoversEveryQueueThatNoWorkerConsumes() throws Exception {
        String shield = Pattern.compile("'(\\(-wait-.*?)' '(\\{.*})'")
                .matcher(Files.readString(Path.of("../../docs/brokers.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        policy(".*", "{\"expires\": 4000}");
        node.policy(
                host,
                "policies",
                "shield",
                shield.replace("\\", "\\\\"),
                "queues",
                100,
                "{\"queue-leader-locator\": \"client-local\"}");

        assertThat(drift().stream().filter(drift -> drift.kind().equals("policy")))
                .extracting(Drift::name)
                .containsExactlyInAnyOrder("billing", "mail", "ledger.partition-0", "ledger.partition-1");
        outliveAnUnusedQueue();
    }

    private void outliveAnUnusedQueue() {
        try (ShopTraffic traffic = new ShopTraffic(host)) {
            traffic.sendEverything();
            traffic.awaitAllHandled();
            Contract unused = Contract.of(Queue.quorum("unused"));
            node.declare(unused, host);
            await().atMost(ofSeconds(30))
                    .pollInterval(ofSeconds(1))
                    .until(() -> node.api(host).drift(unused).getOrThrow().stream()
                            .anyMatch(drift -> drift.kind().equals("missing")));

            assertThat(drift()).noneMatch(drift -> drift.kind().equals("missing"));
            traffic.awaitNothingLostOrStuck();
        }
    }

    @Test
    void aDeadLetterKeySparesAFixedKeyAndTheOthersArriveAfterTheRemedies() throws Exception {
        policy(".*", "{\"dead-letter-exchange\": \"my-dlx\", \"dead-letter-routing-key\": \"my-routing-key\"}");
        try (ShopTraffic traffic = new ShopTraffic(host)) {
            traffic.sendDelayed(BILL, BURST);
            traffic.awaitAllHandled();
            traffic.sendDelayed(NOTICE, BURST);

            List<Drift> findings = awaitFinding(drift -> drift.description().contains(BURST + " delayed messages"));

            assertThat(findings).anyMatch(drift -> drift.description().contains("sets dead-letter-routing-key"));
            assertThat(traffic.owed()).hasSize(BURST);
            mend(findings);
            traffic.awaitAllHandled();
        }
    }

    @Test
    void whatIsHeldForAMissingBindingIsShownAndArrivesAtOnceAfterTheRemedies() throws Exception {
        policy(".*", REFUSE_WHEN_FULL);
        try (ShopTraffic traffic = new ShopTraffic(host);
                Connection connection = node.connect(host)) {
            connection.createChannel().queueUnbind("billing", "shop", "bill");
            traffic.sendDelayed(BILL, BURST);

            List<Drift> findings = awaitFinding(drift -> drift.description().contains(BURST + " delayed messages"));

            assertThat(findings)
                    .extracting(Drift::kind, Drift::name)
                    .containsExactly(tuple("missing", "billing"), tuple("held", "shop.delay-due-bill"));
            mend(findings);
            traffic.awaitAllHandled();
            await().atMost(ofSeconds(30))
                    .untilAsserted(() -> assertThat(drift()).isEmpty());
        }
    }

    @Test
    void aLengthLimitThatHoldsMessagesUpIsNamedAndTheyArriveAfterTheRemedies() throws Exception {
        offerHeldMessagesEvery(1000);
        try (ShopTraffic traffic = new ShopTraffic(host)) {
            policy("^billing", "{\"max-length\": 2, \"overflow\": \"reject-publish\"}");
            traffic.pause();
            traffic.sendDelayed(BILL, BURST);

            awaitFinding(drift -> drift.kind().equals("full"));
            List<Drift> findings = awaitFinding(drift -> drift.kind().equals("held"));

            assertThat(findings)
                    .extracting(Drift::kind, Drift::name)
                    .containsExactly(
                            tuple("full", "billing"), tuple("held", "shop.delay-due-bill"), tuple("policy", "billing"));
            mend(findings);
            await().atMost(ofSeconds(30))
                    .untilAsserted(() -> assertThat(drift()).isEmpty());
            traffic.resume();
            traffic.awaitAllHandled();
        }
    }

    @Test
    void levelsOfAnEarlierReleaseThatAPolicyHasStoppedRunAgainAfterTheRemedy() throws Exception {
        offerHeldMessagesEvery(1000);
        policy(".*", REFUSE_WHEN_FULL);
        try (ShopTraffic traffic = new ShopTraffic(host);
                Connection connection = node.connect(host)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("theirs", true, false, false, null);
            channel.queueBind("theirs", "shop", "old");
            declareTheEarlierLevel(channel);
            AMQP.BasicProperties delayed = new AMQP.BasicProperties.Builder()
                    .headers(Map.of("x-amqp-contract-delay-250ms", true))
                    .build();
            for (int i = 0; i < 100; i++) {
                channel.basicPublish("shop.delay-250ms", "old", delayed, new byte[1]);
            }

            List<Drift> findings = awaitFinding(drift -> drift.kind().equals("held"));

            assertThat(channel.messageCount("theirs")).isLessThan(100);
            assertThat(findings)
                    .extracting(Drift::kind, Drift::name)
                    .containsExactlyInAnyOrder(
                            tuple("held", "shop.delay-250ms"), tuple("policy", "shop.delay-discard"));
            mend(findings);
            traffic.awaitDepth("theirs", 100);
            await().atMost(ofSeconds(30))
                    .untilAsserted(() -> assertThat(drift()).isEmpty());
        }
    }

    /** The lowest level and the last step, as earlier releases declared them. */
    private static void declareTheEarlierLevel(Channel channel) throws Exception {
        channel.exchangeDeclare("shop.delay-due", "fanout", true);
        channel.exchangeDeclare(
                "shop.delay-250ms", "headers", true, false, Map.of("alternate-exchange", "shop.delay-due"));
        channel.queueDeclare(
                "shop.delay-discard",
                true,
                false,
                false,
                Map.of(
                        "x-queue-type", "quorum",
                        "x-max-length", 0L,
                        "x-overflow", "drop-head"));
        channel.queueDeclare(
                "shop.delay-250ms",
                true,
                false,
                false,
                Map.of(
                        "x-queue-type", "quorum",
                        "x-message-ttl", 250L,
                        "x-dead-letter-exchange", "shop.delay-due",
                        "x-dead-letter-strategy", "at-least-once",
                        "x-overflow", "reject-publish",
                        "x-delivery-limit", (long) Integer.MAX_VALUE));
        channel.exchangeBind("shop", "shop.delay-due", "");
        channel.queueBind("shop.delay-discard", "shop.delay-due", "");
        channel.queueBind(
                "shop.delay-250ms",
                "shop.delay-250ms",
                "",
                Map.of("x-match", "all-with-x", "x-amqp-contract-delay-250ms", true));
    }

    @Test
    void aFederatedExchangeBringsEachDelayedMessageDownstreamOnce() throws Exception {
        String upstream = node.newVirtualHost();
        try (ShopTraffic there = new ShopTraffic(upstream);
                Connection connection = node.connect(host)) {
            node.declare(CONTRACT, host);
            ManagementNode.shell(
                    "curl -fsS -X PUT %s/api/parameters/federation-upstream/%s/up".formatted(node.url(), host)
                            + " -H content-type:application/json -d '{\"value\": {\"uri\": \"%s\"}}'"
                                    .formatted(node.uri(upstream)));
            node.policy(host, "policies", "federate", "^shop", "all", 0, "{\"federation-upstream-set\": \"all\"}");
            await().atMost(ofSeconds(30))
                    .until(() -> node.api(upstream).bindings().getOrThrow().stream()
                            .filter(binding -> binding.toExchange()
                                    .filter(link -> link.name().contains("shop -> "))
                                    .isPresent())
                            .map(Binding::key)
                            .toList()
                            .containsAll(List.of("bill", "notice.eu")));

            there.sendDelayed(BILL, BURST);
            there.awaitAllHandled();
            // A second copy would have waited downstream as long again, and so comes before these.
            there.sendDelayed(NOTICE, 1);
            there.awaitAllHandled();

            Channel channel = connection.createChannel();
            await().atMost(ofSeconds(30)).until(() -> channel.messageCount("mail") > 0);
            assertThat(channel.messageCount("billing")).isEqualTo(BURST);
            assertThat(drift())
                    .singleElement()
                    .matches(drift -> drift.toString().contains("\"federate\""));
            mend(drift());
            assertThat(drift()).isEmpty();
        }
    }

    /** It counts for the queues that are declared afterwards. */
    private void offerHeldMessagesEvery(int millis) {
        node.eval("application:set_env(rabbit, dead_letter_worker_publisher_confirm_timeout, %d)".formatted(millis));
    }

    private void policy(String pattern, String definition) throws Exception {
        node.policy(host, "policies", "everyday", pattern, "queues", 0, definition);
    }

    private List<Drift> drift() {
        // The cases leave messages in another team's queue on purpose.
        return node.api(host).drift(CONTRACT).getOrThrow().stream()
                .filter(drift -> !drift.name().equals("theirs"))
                .toList();
    }

    private List<Drift> awaitFinding(Predicate<Drift> wanted) {
        return await().atMost(ofSeconds(45))
                .pollInterval(ofSeconds(1))
                .until(this::drift, findings -> findings.stream().anyMatch(wanted));
    }

    private void mend(List<Drift> findings) throws Exception {
        for (Drift drift : findings) {
            if (drift.remedy().equals("amqp-contract renew CLASS")) {
                CommandRun renewal =
                        CommandRun.of("renew", ShopTraffic.class.getName() + "#CONTRACT", "--uri", node.uri(host));
                assertThat(renewal.code()).as(renewal.err()).isZero();
            } else {
                ManagementNode.shell(drift.remedy());
            }
        }
    }
}
