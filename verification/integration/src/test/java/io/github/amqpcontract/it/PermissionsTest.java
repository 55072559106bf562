package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerUser;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each user has exactly what docs/brokers.md lists, or one right less. */
@AmqpTest
class PermissionsTest {
    private static final List<String> NOTHING = List.of();
    private static final String WAIT = "q-wait-10ms";
    private static final List<String> EVERY_PART = List.of("work", "q.dlx", "q", "q.dlq", WAIT);
    private static final List<String> WRITE_TO_DECLARE = List.of("q", "q.dlq", "q.dlx", "amq.default");
    private static final List<String> READ_TO_DECLARE = List.of("work", "q.dlx", "q", WAIT);

    private final JobQueue line = JobQueue.retrying(JobQueue.backoff(10).maxRetries(1));

    static Stream<TopologyMode> modesThatDeclareNoQueue() {
        return Stream.of(TopologyMode.DECLARE_EXCHANGES, TopologyMode.VERIFY, TopologyMode.NONE);
    }

    @ParameterizedTest
    @MethodSource("modesThatDeclareNoQueue")
    void aPublisherAndAWorkerRunWithWhatTheyUseAlone(TopologyMode mode, TestBroker broker) {
        broker.declare(line.contract());
        BrokerUser publisher = new BrokerUser(broker).grant(NOTHING, List.of("work"), NOTHING);
        BrokerUser worker = new BrokerUser(broker).grant(NOTHING, List.of("amq.default", "q.dlx"), List.of("q"));

        publishesRetriesAndDeadLetters(broker, mode, publisher, worker);
    }

    @Test
    void aPublisherAndAWorkerDeclareEverythingWithTheRightsToDoSo(TestBroker broker) {
        List<String> write =
                Stream.concat(WRITE_TO_DECLARE.stream(), Stream.of("work")).toList();
        BrokerUser publisher = new BrokerUser(broker).grant(EVERY_PART, write, READ_TO_DECLARE);
        BrokerUser worker = new BrokerUser(broker).grant(EVERY_PART, WRITE_TO_DECLARE, READ_TO_DECLARE);

        publishesRetriesAndDeadLetters(broker, TopologyMode.DECLARE, publisher, worker);
    }

    @Test
    void aRefusedDeclarationSaysWhatToGrantAndWhatElseToDo(TestBroker broker) {
        BrokerUser user = new BrokerUser(broker).grant(NOTHING, List.of("work"), NOTHING);

        assertThat(IntegrationAssertions.cause(line.client().uri(user.uri()).connect()))
                .hasMessageContainingAll(
                        "configure on \"work\"",
                        "configure and read on \"q\", and write on \"q.dlx\"",
                        "read on \"work\" and write on \"q\"",
                        "DECLARE_EXCHANGES");
    }

    @Test
    void aClientDeclaresItsExchangesAndNothingElse(TestBroker broker) {
        BrokerUser user = new BrokerUser(broker).grant(NOTHING, List.of("work"), NOTHING);
        Client.Builder builder = line.client().uri(user.uri()).topology(TopologyMode.DECLARE_EXCHANGES);
        assertThat(IntegrationAssertions.cause(builder.connect())).hasMessageContaining("configure on \"work\"");

        user.grant(List.of("work"), List.of("work"), NOTHING);

        try (Client client = builder.connect().getOrThrow()) {
            assertThat(IntegrationAssertions.failure(client.publish(line.jobs(), job(1)))
                            .reason())
                    .isEqualTo(Reason.UNROUTABLE);
        }
    }

    @Test
    void aClientIsAskedOnlyForTheRoutesThatItPublishes(TestBroker broker) {
        Command<Job> other =
                Command.of(Exchange.direct("other"), "o", Queue.classic("o").dropPoison(), Job.class);
        Command<Job> jobs = line.jobs();
        Contract contract = Contract.of(jobs, other);
        broker.declare(contract);
        String uri =
                new BrokerUser(broker).grant(NOTHING, List.of("work"), NOTHING).uri();
        assertThat(IntegrationAssertions.cause(Client.builder(contract)
                        .uri(uri)
                        .topology(TopologyMode.VERIFY)
                        .publishes(jobs, other)
                        .connect()))
                .hasMessageContaining("Grant write on exchange \"other\"")
                .hasMessageNotContaining("exchange \"work\"");

        Client.Builder builder = Client.builder(contract)
                .uri(uri)
                .topology(TopologyMode.DECLARE_EXCHANGES)
                .publishes(jobs);

        try (Client client = builder.connect().getOrThrow()) {
            assertThat(client.publish(jobs, job(1)).isOk()).isTrue();
        }
    }

    @Test
    void aClientThatNamesNoRoutesStartsIfItCanPublishAny(TestBroker broker) {
        Command<Job> other =
                Command.of(Exchange.direct("other"), "o", Queue.classic("o").dropPoison(), Job.class);
        Contract contract = Contract.of(line.jobs(), other);
        broker.declare(contract);
        BrokerUser user = new BrokerUser(broker).grant(NOTHING, NOTHING, NOTHING);
        Client.Builder builder = Client.builder(contract).uri(user.uri()).topology(TopologyMode.VERIFY);
        assertThat(IntegrationAssertions.cause(builder.connect()))
                .hasMessageContainingAll("exchange \"work\"", "exchange \"other\"");

        user.grant(NOTHING, List.of("work"), NOTHING);

        try (Client client = builder.connect().getOrThrow()) {
            assertThat(client.publish(line.jobs(), job(1)).isOk()).isTrue();
            assertThat(IntegrationAssertions.failure(client.publish(other, job(2)))
                            .reason())
                    .isEqualTo(Reason.REFUSED);
        }
        assertThat(IntegrationAssertions.cause(
                        builder.topology(TopologyMode.DECLARE_EXCHANGES).connect()))
                .hasMessageContaining("Grant write on exchange \"other\"");
    }

    @Test
    void aWorkerNamesEveryMissingPermissionAndTakesNoMessage(TestBroker broker) throws IOException {
        Command<Job> other = Command.of(Queue.classic("o").dropPoison(), Job.class);
        Contract contract = Contract.of(line.jobs(), other);
        broker.declare(contract);
        line.fill(broker, 1);
        RecordingHandler seen = new RecordingHandler();
        BrokerUser user = new BrokerUser(broker).grant(NOTHING, NOTHING, List.of("q"));

        var result = Worker.builder(contract)
                .handle(line.jobs(), seen)
                .handle(other, seen)
                .uri(user.uri())
                .topology(TopologyMode.VERIFY)
                .connectTimeout(ofMinutes(10))
                .start();

        assertThat(IntegrationAssertions.cause(result))
                .hasMessageContainingAll(
                        "Grant read on queue \"o\"",
                        "Grant write on exchange \"amq.default\", to publish the retries of queue \"q\"",
                        "Grant write on exchange \"q.dlx\"");
        GetResponse untouched = broker.channel().basicGet("q", true);
        assertThat(untouched.getEnvelope().isRedeliver()).isFalse();
        assertThat(seen.count()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void theCheckPutsNoMessageIntoAQueueAndRedeliversNone(String type, TestBroker broker) {
        Queue queue = JobQueue.ofType(type).deadLetterQueue();
        Command<Job> jobs = Command.of(Exchange.fanout("all"), "", queue, Job.class);
        JobQueue fanout = new JobQueue(queue, jobs, Contract.of(jobs));
        fanout.fill(broker, 1);
        RecordingHandler seen = new RecordingHandler();

        broker.start(fanout.worker(seen));
        seen.await(1);
        broker.awaitIdle(queue);

        assertThat(seen.all()).singleElement().matches(delivery -> !delivery.redelivered());
        assertThat(broker.depth("q.dlq")).isZero();
    }

    @Test
    void aWorkerThatPublishesNothingNeedsOnlyToRead(TestBroker broker) {
        JobQueue dropping = JobQueue.on(Queue.quorum("q").dropPoison());
        dropping.fill(broker, 1);
        RecordingHandler seen = new RecordingHandler();
        BrokerUser user = new BrokerUser(broker).grant(NOTHING, NOTHING, List.of("q"));

        try (Worker worker = start(dropping.worker(seen), TopologyMode.VERIFY, user)) {
            assertThat(seen.await(1).numbers()).containsExactly(0);
        }
    }

    @Test
    void anOrderedWorkerRetriesWithoutTheDefaultExchange(TestBroker broker) {
        line.fill(broker, 1);
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("again"));
        BrokerUser user = new BrokerUser(broker).grant(NOTHING, List.of("q.dlx"), List.of("q"));

        try (Worker worker = start(line.worker(seen, o -> o.orderedBy(Job::number)), TopologyMode.VERIFY, user)) {
            broker.awaitDeadLetter(line.jobs());
        }
        assertThat(seen.attempts()).containsExactly(1, 2);
    }

    @Test
    void bothSidesOfAnRpcNeedTheDefaultExchange(TestBroker broker) {
        Rpc<Job, Job, Void> echo = Rpc.of(Queue.classic("echo").dropPoison(), Job.class, Job.class);
        Contract contract = Contract.of(echo);
        broker.declare(contract);
        BrokerUser server = new BrokerUser(broker).grant(NOTHING, NOTHING, List.of("echo"));
        BrokerUser caller = new BrokerUser(broker).grant(NOTHING, NOTHING, NOTHING);
        Worker.Builder serving = Worker.builder(contract)
                .serve(echo, request -> Result.ok(request.payload()))
                .uri(server.uri())
                .topology(TopologyMode.VERIFY);
        Client.Builder calling = Client.builder(contract).uri(caller.uri()).topology(TopologyMode.VERIFY);
        assertThat(IntegrationAssertions.cause(serving.start())).hasMessageContainingAll("amq.default", "to reply");
        assertThat(IntegrationAssertions.cause(calling.connect()))
                .hasMessageContaining("write on exchange \"amq.default\"");

        server.grant(NOTHING, List.of("amq.default"), List.of("echo"));
        caller.grant(NOTHING, List.of("amq.default"), NOTHING);

        try (Worker worker = serving.start().getOrThrow();
                Client client = calling.connect().getOrThrow()) {
            assertThat(client.call(echo, job(7), ofSeconds(60)).getOrThrow()).isEqualTo(job(7));
        }
    }

    @Test
    void aTopicPermissionDoesNotFailTheCheck(TestBroker broker) {
        broker.declare(line.contract());
        BrokerUser user =
                new BrokerUser(broker).grant(NOTHING, List.of("work"), NOTHING).limitKeys("work", "^job\\..*");

        try (Client client = connect(TopologyMode.VERIFY, user)) {
            assertThat(client.publish(line.jobs(), job(1)).isOk()).isTrue();
        }
    }

    @Test
    void noneChecksNothing(TestBroker broker) {
        broker.declare(line.contract());

        try (Client client = connect(TopologyMode.NONE, new BrokerUser(broker).grant(NOTHING, NOTHING, NOTHING))) {
            assertThat(IntegrationAssertions.failure(client.publish(line.jobs(), job(1)))
                            .reason())
                    .isEqualTo(Reason.REFUSED);
        }
    }

    @Test
    @ExclusiveBroker
    void aWorkerStartsAndConsumesUnderAnAlarm(TestBroker broker) {
        line.fill(broker, 300);
        RecordingHandler seen = new RecordingHandler();
        Worker worker;

        try (var alarm = broker.faults().memoryAlarm()) {
            worker = broker.start(line.worker(seen).connectTimeout(ofMinutes(10)));
            seen.await(300);
        }

        until(() -> worker.health().state() == Health.State.RUNNING);
        assertThat(broker.depth("q.dlq")).isZero();
    }

    private void publishesRetriesAndDeadLetters(
            TestBroker broker, TopologyMode mode, BrokerUser publisher, BrokerUser consumer) {
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("again"));
        try (Worker worker = start(line.worker(seen), mode, consumer);
                Client client = connect(mode, publisher)) {
            client.publish(line.jobs(), job(1)).getOrThrow();
            broker.awaitDeadLetter(line.jobs());
        }
        assertThat(seen.attempts()).containsExactly(1, 2);
    }

    private Client connect(TopologyMode mode, BrokerUser user) {
        return line.client().uri(user.uri()).topology(mode).connect().getOrThrow();
    }

    private static Worker start(Worker.Builder builder, TopologyMode mode, BrokerUser user) {
        return builder.uri(user.uri()).topology(mode).start().getOrThrow();
    }
}
