package io.github.amqpcontract.it;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Selection;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The dead-letter tool, run by users who have exactly the documented permissions or one too few. */
@AmqpTest
@ExclusiveBroker
class DeadLetterPermissionsTest {
    private static final String NOTHING = "^$";
    private static final String DLQ = "^q\\.dlq$";
    private static final String DEFAULT_EXCHANGE = "^amq\\.default$";

    @Test
    void readOnTheQueueAndWriteOnTheDefaultExchangeAreEnough(TestBroker broker) {
        DeadLetterQueue letters = oneLetter(broker, DEFAULT_EXCHANGE, DLQ);

        assertThat(letters.list(Selection.all()).getOrThrow().total()).isOne();
        assertThat(letters.replay(Selection.all()).getOrThrow().removed()).isOne();
        assertThat(broker.depth("q")).isOne();
    }

    @Test
    void withoutWriteItCanOnlyPurgeEverythingAndFetchesNothingBeforeItSaysSo(TestBroker broker) throws IOException {
        DeadLetterQueue letters = oneLetter(broker, NOTHING, DLQ);

        assertThat(List.of(
                        letters.list(Selection.all()),
                        letters.replay(Selection.all()),
                        letters.purge(Selection.all().reason("other"))))
                .allSatisfy(
                        result -> assertThat(result.toString()).contains("Grant write on exchange \"amq.default\""));

        Channel channel = broker.channel();
        assertThat(channel.basicGet("q.dlq", false).getEnvelope().isRedeliver()).isFalse();
        channel.basicNack(0, true, true);
        broker.awaitDepth("q.dlq", 1);
        assertThat(letters.purge(Selection.all()).getOrThrow().removed()).isOne();
    }

    @Test
    void withoutReadItSaysWhatToGrant(TestBroker broker) {
        assertThat(oneLetter(broker, DEFAULT_EXCHANGE, NOTHING)
                        .list(Selection.all())
                        .toString())
                .contains("Grant read on queue \"q.dlq\"");
    }

    /** A dead-letter queue that holds one letter, as seen by a user with these permissions and no configure. */
    private static DeadLetterQueue oneLetter(TestBroker broker, String write, String read) {
        broker.declare(Contract.of(Queue.quorum("q").deadLetterQueue()));
        broker.publish(
                Encoded.builder("", "q.dlq").header("x-failed-queue", "q").build());
        String host = URI.create(broker.directUri()).getPath().substring(1);
        BrokerSettings.change(
                broker,
                """
                ok = rabbit_auth_backend_internal:add_user(%1$s, <<"secret">>, <<"test">>),
                ok = rabbit_auth_backend_internal:set_permissions(%1$s, %1$s, %2$s, %3$s, %4$s, <<"test">>)""".formatted(binary(host), binary(NOTHING), binary(write), binary(read)),
                "rabbit_auth_backend_internal:delete_user(%s, <<\"test\">>)".formatted(binary(host)));
        String uri = broker.directUri().replaceFirst("//.*@", "//" + host + ":secret@");
        return DeadLetterQueue.of(Connections.builder().uri(uri).build(), "q.dlq");
    }
}
