package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.failure;
import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.Credentials;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerUser;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AmqpTest
class ConnectingTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void failsOverToTheNextUri(TestBroker broker) throws IOException {
        try (var mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = line.client()
                        .uris(List.of(
                                "amqp://127.0.0.1:" + mute.getLocalPort() + "?connection_timeout=200", broker.uri()))
                        .connect()
                        .getOrThrow()) {
            assertThat(client.publish(line.jobs(), job(1)).isOk()).isTrue();
        }
    }

    @Test
    void triesEachAddressOfAHostNameAndReportsARefusalAtOnce(TestBroker broker, @TempDir Path folder) throws Exception {
        // The broker listens on 127.0.0.1 alone.
        Path hosts = Files.writeString(folder.resolve("hosts"), """
                127.0.0.2 half-up
                127.0.0.1 half-up
                127.0.0.1 all-up
                127.0.0.1 all-up
                """);
        String halfUp = broker.uri().replaceFirst("@[^:]*:", "@half-up:");
        String wrong = halfUp.replaceFirst("//[^@]*@", "//guest:wrong@");

        String output = SmallHeapJvm.finish(
                SmallHeapJvm.start(
                        WithHostsFile.class, hosts.toString(), halfUp, wrong, wrong.replace("half-up", "all-up")),
                0);

        assertThat(output.lines().filter(text -> text.startsWith("outcome")))
                .satisfiesExactly(
                        first -> assertThat(first).contains("connected"),
                        second -> assertThat(second).contains("at 127.0.0.2", "ACCESS_REFUSED"),
                        third -> assertThat(third).contains("ACCESS_REFUSED"));
    }

    /** Connects to each URI after the first argument, which names a hosts file. */
    static final class WithHostsFile {
        public static void main(String[] arguments) {
            System.setProperty("jdk.net.hosts.file", arguments[0]);
            for (String uri : List.of(arguments).subList(1, arguments.length)) {
                var result = JobQueue.quorum()
                        .client()
                        .uri(uri)
                        .connectTimeout(ofMinutes(10))
                        .connect();
                System.out.println(
                        "outcome " + result.match(client -> "connected", Object::toString, Throwable::getMessage));
            }
        }
    }

    @Test
    void oneNodesRefusalStandsForANodeThatIsDown(TestBroker broker) {
        String wrong = broker.uri().replaceFirst("//[^@]*@", "//guest:wrong@");
        String down = wrong.replaceFirst(":\\d+/", ":" + LoopbackPorts.free() + "/");

        assertThat(IntegrationAssertions.cause(line.client()
                        .uris(List.of(down, wrong))
                        .connectTimeout(ofMinutes(10))
                        .connect()))
                .hasMessageContaining("ACCESS_REFUSED");
    }

    @Test
    void aLinkageErrorFailsAtOnceAndNamesTheVersionsThatWork(TestBroker broker) {
        var result = line.client()
                .uri(broker.uri())
                .connectTimeout(ofMinutes(10))
                .connectionFactory(factory -> {
                    throw new NoClassDefFoundError("io/netty/channel/Channel");
                })
                .connect();

        assertThat(IntegrationAssertions.cause(result))
                .hasMessageContainingAll("io/netty/channel/Channel", "amqp-client 5.", "5.21 to 5.38", "Netty");
    }

    @Test
    void reconnectsThroughATimeWhenNoThreadCanStart(TestBroker broker) {
        AtomicInteger refusedThreads = new AtomicInteger();
        ThreadFactory limited = task -> {
            if (refusedThreads.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                throw new OutOfMemoryError("unable to create native thread");
            }
            return Executors.defaultThreadFactory().newThread(task);
        };
        Client client = broker.connect(line.client()
                .reconnectBackoff(ofMillis(1), ofMillis(5))
                .connectionFactory(factory -> factory.setThreadFactory(limited)));

        refusedThreads.set(5);
        broker.faults().cutConnections();

        until(() -> refusedThreads.get() == 0);
        assertThat(client.publish(line.jobs(), job(1)).isOk()).isTrue();
    }

    @Test
    void aRotatedPasswordIsAskedForAtEachReconnect(TestBroker broker) {
        broker.declare(line.contract());
        BrokerUser user = new BrokerUser(broker).grant(List.of(), List.of("work"), List.of());
        AtomicReference<String> secret = new AtomicReference<>(user.password());
        Client client = broker.connect(line.client()
                .topology(TopologyMode.VERIFY)
                .reconnectBackoff(ofMillis(1), ofMillis(50))
                .credentials(() -> Credentials.of(user.name(), secret.get())));

        user.changePassword("second");
        broker.faults().cutConnections();
        until(() -> client.health().toString().matches("RECOVERING.*ACCESS_REFUSED.*"));
        secret.set("second");

        assertThat(client.publish(line.jobs(), job(1)).isOk()).isTrue();
    }

    @Test
    void aLeaseThatChangesTheUserTakesANewConnection(TestBroker broker) {
        broker.declare(line.contract());
        BrokerUser mute = new BrokerUser(broker).grant(List.of(), List.of(), List.of());
        AtomicReference<BrokerUser> leased = new AtomicReference<>(mute);
        Client client = broker.connect(line.client()
                .topology(TopologyMode.NONE)
                .credentials(
                        () -> Credentials.of(leased.get().name(), leased.get().password())
                                .expiresAt(Instant.now().plusSeconds(2))));
        assertThat(failure(client.publish(line.jobs(), job(1))).reason()).isEqualTo(Reason.REFUSED);

        leased.set(new BrokerUser(broker).grant(List.of(), List.of("work"), List.of()));

        until(() -> client.publish(line.jobs(), job(2)).isOk());
    }

    @Test
    void givesUpAtTheConnectTimeout(TestBroker broker) {
        broker.faults().goSilent();

        assertThat(IntegrationAssertions.cause(line.client()
                        .uri(broker.uri())
                        .connectTimeout(ofMillis(300))
                        .connect()))
                .hasMessageContaining("Cannot connect");
        assertThat(IntegrationAssertions.cause(line.worker(new RecordingHandler())
                        .uri(broker.uri())
                        .connectTimeout(ofMillis(300))
                        .start()))
                .hasMessageContaining("Cannot connect");
    }

    @Test
    @ExclusiveBroker
    void aWrongPasswordFailsAtOnceAndIsNeverShown(TestBroker broker) {
        String uri = broker.uri().replaceFirst("//[^@]*@", "//guest:s3cret@");
        try (var log = new CapturedLog()) {
            Throwable cause = IntegrationAssertions.cause(
                    line.client().uri(uri).connectTimeout(ofMinutes(10)).connect());
            cause.printStackTrace(System.err);

            assertThat(log.text()).contains("ACCESS_REFUSED").doesNotContain("s3cret");
        }
    }

    @Test
    void aBadContractOpensNoSocket(TestBroker broker) {
        AtomicBoolean dialled = new AtomicBoolean();

        var result = JobQueue.on(Queue.quorum("q"))
                .client()
                .uri(broker.uri())
                .connectionFactory(factory -> dialled.set(true))
                .connect();

        assertThat(IntegrationAssertions.error(result).toString()).contains("nowhere to put a failed message");
        assertThat(dialled).isFalse();
    }

    @Test
    void theHookSeesTheSettingsAndCanChangeThem(TestBroker broker) {
        AtomicInteger heartbeat = new AtomicInteger();

        var result = line.client()
                .uri(broker.uri())
                .heartbeat(ofSeconds(7))
                .connectionFactory(factory -> {
                    heartbeat.set(factory.getRequestedHeartbeat());
                    factory.setVirtualHost("no-such-host");
                })
                .connect();

        assertThat(heartbeat).hasValue(7);
        assertThat(IntegrationAssertions.cause(result)).hasMessageContaining("no-such-host");
    }

    @Test
    void namesTheQueueTheArgumentAndBothValues(TestBroker broker) {
        broker.declare(JobQueue.on(Queue.quorum("q").messageTtl(ofSeconds(60)).dropPoison())
                .contract());
        JobQueue other = JobQueue.on(Queue.quorum("q").messageTtl(ofSeconds(90)).dropPoison());

        assertThat(IntegrationAssertions.cause(other.client()
                        .uri(broker.uri())
                        .connectTimeout(ofMinutes(10))
                        .connect()))
                .hasMessageContainingAll("queue \"q\"", "x-message-ttl", "60000", "90000");
    }

    @Test
    void verifiesOrLeavesTheTopologyAlone(TestBroker broker) {
        assertThat(IntegrationAssertions.cause(line.client()
                        .uri(broker.uri())
                        .topology(TopologyMode.VERIFY)
                        .connect()))
                .hasMessageContainingAll("queue \"q\"", "exchange \"work\"");
        Client untouched = broker.connect(line.client().topology(TopologyMode.NONE));
        assertThat(failure(untouched.publish(line.jobs(), job(1))).reason()).isEqualTo(Reason.REFUSED);

        broker.declare(line.contract());

        assertThat(broker.connect(line.client().topology(TopologyMode.VERIFY))
                        .publish(line.jobs(), job(1))
                        .isOk())
                .isTrue();
    }

    @Test
    void sharedConnectionsAreTwoAndCloseWithTheirLastUser(TestBroker broker) {
        Connections shared = Connections.builder().uri(broker.uri()).build();
        RecordingHandler seen = new RecordingHandler();
        Client first = broker.connect(line.client().connections(shared));
        Client second = broker.connect(line.client().connections(shared));
        Worker one = broker.start(line.worker(seen).connections(shared));
        Worker two = broker.start(line.worker(seen).connections(shared));
        assertThat(broker.connections()).isEqualTo(2);

        first.close();
        one.close();
        second.publish(line.jobs(), job(1)).getOrThrow();
        seen.await(1);
        second.close();
        two.close();

        until(() -> broker.connections() == 0);
    }

    @Test
    @ExclusiveBroker
    void anOutageIsLoggedAtItsStartAndEndAndShowsInHealth(TestBroker broker) {
        List<Health> states = new CopyOnWriteArrayList<>();
        Client client = broker.connect(line.client()
                .publishTimeout(ofMillis(5))
                .reconnectBackoff(ofMillis(1), ofMillis(5))
                .onHealth(states::add));
        try (var log = new CapturedLog()) {
            try (var outage = broker.faults().refuseConnections()) {
                until(() -> states.size() == 2);
                assertThat(numbers(50))
                        .allMatch(n -> client.publish(line.jobs(), job(n)).isDefect());
            }
            until(() -> states.size() == 3);
            client.close();
            until(() -> states.size() == 5);

            assertThat(log.text().lines()).hasSize(2);
        }
        assertThat(states)
                .extracting(Health::state)
                .containsExactly(State.RUNNING, State.RECOVERING, State.RUNNING, State.DRAINING, State.CLOSED);
        assertThat(states.get(1).cause()).isPresent();
    }
}
