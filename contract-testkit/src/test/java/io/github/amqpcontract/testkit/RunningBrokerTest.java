package io.github.amqpcontract.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.testkit.broker.Broker;
import io.github.amqpcontract.testkit.broker.SharedBroker;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.Node;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A broker given by URL, played by the local node with its management plugin switched on. */
@AmqpTest
class RunningBrokerTest {
    private static final String PLUGINS = "{ok, File} = application:get_env(rabbit, enabled_plugins_file),"
            + " ok = file:write_file(File, \"[%s].\"), {ok, _, _} = rabbit_plugins:ensure(File)";

    @Test
    @ExclusiveBroker
    void servesAsAnyOtherButForBrokerWideFaults(TestBroker local) throws Exception {
        assumeTrue(SharedBroker.shared().erlang().orElse(null) instanceof Node, "needs AMQP_TEST_BROKER=local");
        int port = LoopbackPorts.free();
        local.faults()
                .onWholeBroker(
                        "The management plugin",
                        node -> node.eval(
                                "application:set_env(rabbitmq_management, tcp_config, [{ip, {127,0,0,1}}, {port, "
                                        + port + "}]," + " [{persistent, true}]), "
                                        + PLUGINS.formatted("rabbitmq_management")),
                        node -> node.eval(PLUGINS.formatted("")));
        String management = "http://127.0.0.1:" + port + "/";
        Queue work = Queue.quorum("work");

        try (TestBroker broker = new TestBroker(choose(local.directUri(), management), BrokerLease.Kind.STANDALONE)) {
            broker.declare(Contract.of(work));
            broker.publish(FaultsTest.message("m"));
            Channel channel = FaultsTest.connect(broker).createChannel();
            long tag = FaultsTest.consume(channel).take().getEnvelope().getDeliveryTag();

            assertThatThrownBy(() -> broker.timeout(Duration.ofMillis(100)).awaitIdle(work))
                    .hasMessageContainingAll("1 unacked", "work: 0 ready");
            channel.basicAck(tag, false);
            broker.timeout(Duration.ofSeconds(30)).awaitIdle(work);
            assertThat(broker.uri()).isNotEqualTo(local.uri());
        }

        Broker stranger = choose(local.directUri().replace(":guest@", ":s3cret@"), management);
        assertThat(stranger.erlang()).isEmpty();
        assertThatThrownBy(() -> stranger.addVirtualHost("x"))
                .hasMessageContainingAll("401", "administrator")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void anUnknownChoiceIsRefusedWithoutRepeatingIt() {
        assertThatThrownBy(() -> SharedBroker.choose(Map.of("AMQP_TEST_BROKER", "me:s3cret@127.0.0.1")))
                .hasMessageContaining("docker, local or an amqp:// URL")
                .hasMessageNotContaining("s3cret");
    }

    private static Broker choose(String url, String management) {
        return SharedBroker.choose(Map.of("AMQP_TEST_BROKER", url, "AMQP_TEST_MANAGEMENT_URL", management));
    }
}
