package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.failure;
import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Command;
import com.rabbitmq.client.TrafficListener;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.client.Resend;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@AmqpTest
class PublishingFaultsTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void everyOkIsStoredAndEveryNackIsNamedAcrossACut(TestBroker broker) {
        JobQueue full =
                JobQueue.on(Queue.classic("full").maxLength(0).rejectPublish().dropPoison());
        Client client = broker.client(line.contract().and(full.contract()));
        List<CompletableFuture<Result<Confirmed, ValidationError>>> sent = new ArrayList<>();
        for (int n = 0; n < 1_000; n++) {
            sent.add(client.publishAsync((n % 2 == 0 ? line : full).jobs(), job(n)));
            if (n == 500) {
                sent.get(100).join().getOrThrow();
                broker.faults().cutConnections();
            }
        }

        List<Integer> confirmed =
                numbers(1_000).stream().filter(n -> sent.get(n).join().isOk()).toList();

        assertThat(confirmed).isNotEmpty().allMatch(n -> n % 2 == 0);
        assertThat(line.takeAll(broker)).containsAll(confirmed).doesNotHaveDuplicates();
        assertThat(numbers(500).stream()
                        .map(n -> failure(sent.get(2 * n + 1).join()).reason()))
                .isSubsetOf(Reason.NACKED, Reason.CONNECTION_LOST);
        until(() -> failure(client.publish(full.jobs(), job(1))).reason() == Reason.NACKED);
    }

    @Test
    void aLateConfirmIsAmbiguousAndNothingIsSentAgain(TestBroker broker) {
        Client client = broker.connect(line.client().publishTimeout(ofSeconds(2)));
        PublishFailure failure;
        try (var held = broker.faults().withholdConfirms()) {
            failure = failure(client.publish(line.jobs(), job(1)));
        }
        client.publish(line.jobs(), job(2)).getOrThrow();

        assertThat(failure.reason()).isEqualTo(Reason.TIMEOUT);
        assertThat(failure.maybeDelivered()).isTrue();
        assertThat(line.takeAll(broker)).containsExactly(1, 2);
    }

    @Test
    @ExclusiveBroker
    void aDyingSocketSettlesAllAtOnceAndLeaksNothing(TestBroker broker) {
        JobQueue quick = JobQueue.on(Queue.classic("q").dropPoison());
        Client client = broker.connect(
                quick.client().publishTimeout(ofMinutes(10)).reconnectBackoff(ofMillis(1), ofMillis(10)));
        long threads = IntegrationAssertions.libraryThreads();

        for (int round = 1; round <= 50; round++) {
            try (var held = broker.faults().withholdConfirms()) {
                var sent = numbers(100).stream()
                        .map(n ->
                                client.publishAsync(quick.jobs().message(job(n)).persistent(false)))
                        .toList();
                broker.awaitDepth("q", 100L * round);
                broker.faults().cutConnections();
                assertThat(sent).allSatisfy(each -> {
                    assertThat(failure(each.join()).reason()).isEqualTo(Reason.CONNECTION_LOST);
                    assertThat(failure(each.join()).maybeDelivered()).isTrue();
                });
            }
        }

        client.publish(quick.jobs(), job(1)).getOrThrow();
        assertThat(broker.depth("q")).isEqualTo(5_001);
        until(() -> IntegrationAssertions.libraryThreads() <= threads + 2 && broker.connections() == 1);
    }

    @Test
    void resendsAnUnknownOutcomeWhenAsked(TestBroker broker) {
        Client client = broker.connect(line.client().resend(Resend.on(Reason.CONNECTION_LOST)));
        CompletableFuture<Result<Confirmed, ValidationError>> sent;
        try (var held = broker.faults().withholdConfirms()) {
            sent = client.publishAsync(line.jobs(), job(1));
            broker.awaitDepth("q", 1);
            broker.faults().cutConnections();
        }

        String id = sent.join().getOrThrow().messageId();

        assertThat(broker.takeAll("q"))
                .hasSize(2)
                .allSatisfy(raw -> assertThat(raw.messageId()).contains(id));
    }

    @Test
    void anErrorOnTheWritersThreadCostsOneConnectionAndNotTheWriter(TestBroker broker) {
        AtomicInteger publishes = new AtomicInteger();
        TrafficListener failingOnce = new TrafficListener() {
            @Override
            public void write(Command outbound) {
                if (outbound.getMethod() instanceof AMQP.Basic.Publish && publishes.decrementAndGet() == 0) {
                    throw new OutOfMemoryError("in a test");
                }
            }

            @Override
            public void read(Command inbound) {}
        };
        Client client =
                broker.connect(line.client().connectionFactory(factory -> factory.setTrafficListener(failingOnce)));
        publishes.set(1);

        assertThat(failure(client.publish(line.jobs(), job(1))).reason()).isEqualTo(Reason.CONNECTION_LOST);
        client.publish(line.jobs(), job(2)).getOrThrow();

        assertThat(line.takeAll(broker)).containsExactly(2);
    }

    @Test
    void whatTimesOutInAnOutageNeverArrives(TestBroker broker) {
        Client client = broker.connect(line.client().publishTimeout(ofMillis(200)));
        try (var outage = broker.faults().refuseConnections()) {
            until(() -> client.health().state() == State.RECOVERING);
            PublishFailure failure = failure(client.publish(line.jobs(), job(1)));
            assertThat(failure.reason()).isEqualTo(Reason.TIMEOUT);
            assertThat(failure.maybeDelivered()).isFalse();
        }

        until(() -> client.publish(line.jobs(), job(2)).isOk());

        assertThat(line.takeAll(broker)).containsOnly(2);
    }

    @Test
    void atTheBoundAPublishWaitsAndIsCertainlyNotSent(TestBroker broker) {
        Client client = broker.connect(line.client().maxUnconfirmed(2).publishTimeout(ofSeconds(2)));
        List<Result<Confirmed, ValidationError>> results;
        try (var held = broker.faults().withholdConfirms()) {
            results = client.publishAll(
                    numbers(3).stream().map(n -> line.jobs().message(job(n))).toList());
        }

        assertThat(results.stream().map(result -> failure(result).maybeDelivered()))
                .containsExactly(true, true, false);
        assertThat(line.takeAll(broker)).containsExactly(0, 1);
    }

    @Test
    void aSilentLinkIsFoundByItsHeartbeat(TestBroker broker) {
        Client client = broker.connect(line.client().heartbeat(ofSeconds(1)).publishTimeout(ofMinutes(10)));
        client.publish(line.jobs(), job(0)).getOrThrow();
        try (var silence = broker.faults().goSilent()) {
            assertThat(failure(client.publish(line.jobs(), job(1))).reason()).isEqualTo(Reason.CONNECTION_LOST);
        }

        assertThat(client.publish(line.jobs(), job(2)).isOk()).isTrue();
    }

    @Test
    void aFullSocketHoldsUpNeitherPublishNorClose(TestBroker broker) {
        Client client = broker.connect(line.client()
                .heartbeat(ofMinutes(10))
                .publishTimeout(ofSeconds(1))
                .maxUnconfirmedBytes(1 << 28));
        until(() -> client.publish(line.jobs(), job(0)).isOk());
        Job large = new Job(1, "x".repeat(4 << 20));
        try (var silence = broker.faults().goSilent()) {
            var sent = numbers(12).stream()
                    .map(n -> client.publishAsync(line.jobs(), large))
                    .toList();

            assertThat(sent)
                    .allSatisfy(
                            each -> assertThat(failure(each.join()).reason()).isEqualTo(Reason.TIMEOUT));
            assertThat(CompletableFuture.runAsync(client::close)).succeedsWithin(ofSeconds(20));
        }
    }

    @Test
    void smallMessagesThatFillTheSocketNeverHoldUpTheirCaller(TestBroker broker) {
        Client client = broker.connect(line.client()
                .heartbeat(ofMinutes(10))
                .publishTimeout(ofSeconds(2))
                .maxUnconfirmedBytes(1 << 28));
        until(() -> client.publish(line.jobs(), job(0)).isOk());
        Job small = new Job(1, "x".repeat(10_000));
        try (var silence = broker.faults().goSilent()) {
            var sent = CompletableFuture.supplyAsync(() -> numbers(3_000).stream()
                    .map(n -> client.publishAsync(line.jobs(), small))
                    .toList());

            assertThat(sent).succeedsWithin(ofMinutes(1));
            assertThat(sent.join())
                    .allSatisfy(
                            each -> assertThat(failure(each.join()).reason()).isEqualTo(Reason.TIMEOUT));
        }
    }

    @Test
    @ExclusiveBroker
    void anAlarmIsNamedWhileWorkersStillAck(TestBroker broker) throws Exception {
        line.fill(broker, 50);
        Connections shared = Connections.builder().uri(broker.uri()).build();
        Client client = broker.connect(line.client().connections(shared).publishTimeout(ofSeconds(1)));
        Job large = new Job(999, "x".repeat(1 << 20));
        try (var alarm = broker.faults().memoryAlarm()) {
            var sent = numbers(12).stream()
                    .map(n -> client.publishAsync(line.jobs(), large))
                    .toList();
            until(() -> client.health().state() == State.BLOCKED);
            assertThat(sent).allMatch(each -> each.join().isDefect());
            assertThat(failure(client.publish(line.jobs(), large))).hasMessageContaining("the broker is blocked");

            RecordingHandler seen = new RecordingHandler();
            Worker worker = broker.start(line.worker(seen).connections(shared));
            seen.await(50);

            assertThat(CompletableFuture.runAsync(() -> {
                        client.close();
                        worker.close();
                    }))
                    .succeedsWithin(ofSeconds(20));
        }
    }

    @Test
    @ExclusiveBroker
    void aBodyOverTheBrokersLimitFailsAlone(TestBroker broker) {
        try (var limit = BrokerSettings.maxMessageSize(broker, 10_000)) {
            Client client = broker.connect(line.client().resend(Resend.on(Reason.CONNECTION_LOST)));

            PublishFailure failure = failure(client.publish(line.jobs(), new Job(1, "x".repeat(10_000))));
            client.publish(line.jobs(), job(2)).getOrThrow();

            assertThat(failure.reason()).isEqualTo(Reason.REFUSED);
            assertThat(failure.maybeDelivered()).isFalse();
            assertThat(line.takeAll(broker)).containsExactly(2);
        }
    }

    @Test
    void aSmallHeapHoldsWithTheBrokerAway(TestBroker broker) throws Exception {
        Process flood = SmallHeapJvm.start(Flood.class, broker.uri());
        until(() -> broker.connections() == 1);
        broker.awaitDepth("q", 1);
        broker.faults().refuseConnections();

        assertThat(SmallHeapJvm.finish(flood, 0)).contains("all failed");
    }

    static final class Flood {
        private Flood() {}

        public static void main(String[] arguments) {
            JobQueue line = JobQueue.quorum();
            Client client = line.client()
                    .uri(arguments[0])
                    .publishTimeout(ofMillis(100))
                    .connect()
                    .getOrThrow();
            until(() -> client.publish(line.jobs(), job(0))
                    .match(ok -> true, err -> false, lost -> ((PublishFailure) lost).maybeDelivered()));
            until(() -> client.health().state() == State.RECOVERING);
            AtomicInteger failed = new AtomicInteger();
            Job large = new Job(1, "x".repeat(32 << 10));
            int count = 40_000; // a third of them large: 400 MiB in all
            for (int n = 0; n < count; n++) {
                var unused = client.publishAsync(line.jobs(), n % 3 == 0 ? large : job(n))
                        .thenAccept(result -> failed.addAndGet(result.isDefect() ? 1 : 0));
            }
            until(() -> failed.get() == count);
            System.out.println("all failed");
        }
    }
}
