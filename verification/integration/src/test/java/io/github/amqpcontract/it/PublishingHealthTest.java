package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.error;
import static io.github.amqpcontract.it.IntegrationAssertions.failure;
import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.NoOpMetricsCollector;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.Fault;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Each way in which publishing can stop on an open connection shows in the client's health. */
@AmqpTest
class PublishingHealthTest {
    private static final Rpc<Job, Job, Void> ECHO = Rpc.of(Queue.classic("echo").dropPoison(), Job.class, Job.class);

    private final JobQueue line = JobQueue.on(Queue.classic("q").dropPoison());
    private final List<Health> told = new CopyOnWriteArrayList<>();

    @Test
    void aFullWindowWithNoConfirms(TestBroker broker) {
        Client client = broker.connect(
                line.client().maxUnconfirmed(2).publishTimeout(ofMinutes(5)).onHealth(told::add));
        try (var held = broker.faults().withholdConfirms()) {
            var unused = numbers(2).stream()
                    .map(n -> client.publishAsync(line.jobs(), job(n)))
                    .toList();

            awaitRecovering(client, "confirmed nothing", "no more messages may be unconfirmed");
        }

        awaitRunningAgain();
    }

    @Test
    void aWriteThatThrowsIsNamedAsTheCause(TestBroker broker) {
        Client client = broker.connect(line.client()
                .topology(TopologyMode.NONE)
                .reconnectBackoff(ofMinutes(1), ofMinutes(1))
                .connectionFactory(factory -> factory.setMetricsCollector(new NoOpMetricsCollector() {
                    @Override
                    public void basicPublish(Channel channel) {
                        throw new IllegalStateException("a broken meter");
                    }
                })));

        var unused = client.publishAsync(line.jobs(), job(0));

        until(() -> client.health().cause().orElse("").contains("publishing failed: a broken meter"));
    }

    @Test
    void aWriteThatIsStuckInAFullSocket(TestBroker broker) {
        Client client = broker.connect(line.client()
                .heartbeat(ofMinutes(10))
                .publishTimeout(ofMinutes(5))
                .maxUnconfirmedBytes(1 << 28));
        client.publish(line.jobs(), job(0)).getOrThrow();
        Job large = new Job(1, "x".repeat(4 << 20));
        try (var silence = broker.faults().goSilent()) {
            var unused = numbers(12).stream()
                    .map(n -> client.publishAsync(line.jobs(), large))
                    .toList();

            until(() -> client.health().cause().orElse("").contains("stuck"));
            assertThat(client.health().state()).isSameAs(State.RECOVERING);
        }

        until(() -> client.health().state() == State.RUNNING);
    }

    @Test
    void noChannelLeft(TestBroker broker) {
        broker.declare(line.contract());
        Client client = broker.connect(line.client()
                .topology(TopologyMode.NONE)
                .connectionFactory(factory -> factory.setRequestedChannelMax(1))
                .onHealth(told::add));
        client.publish(line.jobs(), job(1)).getOrThrow();

        assertThat(failure(client.publish(Encoded.builder("", "q").build())).reason())
                .isEqualTo(Reason.REFUSED);

        awaitRecovering(client, "no channel left");
    }

    @Test
    void anExchangeThatIsGone(TestBroker broker) {
        Client client = broker.connect(line.client().onHealth(told::add));
        broker.deleteExchange("work");

        for (int n = 0; n < 3; n++) {
            assertThat(failure(client.publish(line.jobs(), job(n))).reason()).isEqualTo(Reason.REFUSED);
        }
        awaitRecovering(client, "keeps refusing", "no exchange 'work'");

        broker.declare(line.contract());
        client.publish(line.jobs(), job(3)).getOrThrow();
        awaitRunningAgain();
    }

    @Test
    @ExclusiveBroker
    void aCallerNeedsOnlyToWriteToTheDefaultExchangeAndHearsAtOnceIfItMayNot(TestBroker broker) {
        Contract contract = Contract.of(ECHO);
        broker.start(Worker.builder(contract).serve(ECHO, request -> Result.ok(request.payload())));
        try (Fault allowed = user(broker, "allowed", "^amq[.]default$");
                Fault forbidden = user(broker, "forbidden", "^$");
                Client caller = connectAs(broker, "allowed", Client.builder(contract));
                Client refused =
                        connectAs(broker, "forbidden", Client.builder(contract).onHealth(told::add))) {
            assertThat(caller.call(ECHO, job(1), ofMinutes(1)).getOrThrow()).isEqualTo(job(1));

            for (int n = 0; n < 3; n++) {
                PublishFailure failure = failure(refused.call(ECHO, job(n), ofMinutes(10)));
                assertThat(failure).hasMessageContainingAll("ACCESS_REFUSED", "amq.default");
                assertThat(failure.reason()).isEqualTo(Reason.REFUSED);
                assertThat(failure.maybeDelivered()).isFalse();
            }
            awaitRecovering(refused, "keeps refusing", "amq.default");
        }
    }

    @Test
    void aCallThatAwaitsItsReplyEndsWithItsConnection(TestBroker broker) {
        Client client = broker.client(Contract.of(ECHO));
        var call = client.callAsync(ECHO, job(1), ofMinutes(10));
        until(() -> client.health().unconfirmed() == 0);

        broker.faults().cutConnections();

        assertThat(failure(call.join())).hasMessageContainingAll("CONNECTION_LOST", "before its reply");
        var later = client.callAsync(ECHO, job(2), ofMinutes(10));
        client.close();
        assertThat(error(later.join())).isInstanceOf(CallError.Cancelled.class);
    }

    @Test
    void namesItsBrokerOnlyWhileConnected(TestBroker broker) {
        URI uri = URI.create(broker.uri());
        Client client = broker.client(line.contract());
        assertThat(client.broker()).contains(InetSocketAddress.createUnresolved(uri.getHost(), uri.getPort()));

        try (var outage = broker.faults().refuseConnections()) {
            until(() -> client.broker().isEmpty());
        }

        until(() -> client.broker().isPresent());
    }

    private void awaitRecovering(Client client, String... words) {
        until(() -> told.size() == 2);
        assertThat(List.of(told.get(1), client.health())).allSatisfy(health -> {
            assertThat(health.state()).isSameAs(State.RECOVERING);
            assertThat(health.cause().orElse("")).contains(words);
        });
    }

    private void awaitRunningAgain() {
        until(() -> told.size() == 3);
        assertThat(told).extracting(Health::state).containsExactly(State.RUNNING, State.RECOVERING, State.RUNNING);
    }

    /** A user who may neither configure nor read anything. Its password is its name. */
    private static Fault user(TestBroker broker, String name, String write) {
        String virtualHost = URI.create(broker.uri()).getPath().substring(1);
        return BrokerSettings.change(
                broker,
                ("rabbit_auth_backend_internal:add_user(<<\"%1$s\">>, <<\"%1$s\">>, <<\"test\">>),"
                                + " rabbit_auth_backend_internal:set_permissions(<<\"%1$s\">>, <<\"%2$s\">>, <<\"^$\">>,"
                                + " <<\"%3$s\">>, <<\"^$\">>, <<\"test\">>)")
                        .formatted(name, virtualHost, write),
                "rabbit_auth_backend_internal:delete_user(<<\"%s\">>, <<\"test\">>)".formatted(name));
    }

    private static Client connectAs(TestBroker broker, String user, Client.Builder builder) {
        return builder.uri(broker.uri().replaceFirst("//[^@]*@", "//" + user + ":" + user + "@"))
                .topology(TopologyMode.NONE)
                .connect()
                .getOrThrow();
    }
}
