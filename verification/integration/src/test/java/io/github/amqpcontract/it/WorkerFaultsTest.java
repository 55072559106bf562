package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class WorkerFaultsTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void aConnectionLostBeforeTheAckRepeatsTheMessage(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler();
        broker.start(line.worker(seen));
        try (var lost = broker.faults().withholdAcks()) {
            broker.publish(line.jobs(), job(1));
            seen.await(1);
            broker.faults().cutConnections();
        }

        assertThat(seen.await(2).all().get(1).redelivered()).isTrue();
    }

    @Test
    void aDeliveryWhoseChannelDiedGetsNoAckAndNoCopy(TestBroker broker) {
        line.fill(broker, 1);
        try (var stale = new HandlerLatch();
                var fresh = new HandlerLatch()) {
            AtomicBoolean failed = new AtomicBoolean();
            RecordingHandler seen = new RecordingHandler(delivery -> delivery.redelivered()
                    ? fresh.pass()
                    : stale.pass().flatMap(open -> {
                        failed.set(true);
                        return Handler.reject("too late");
                    }));
            Worker worker = broker.start(line.worker(seen).drainTimeout(ofMillis(200)));
            seen.await(1);
            broker.faults().cutConnections();
            seen.await(2);
            until(() -> worker.health().state() == State.RUNNING);

            stale.open();
            until(failed::get);
            staysTrue(() -> broker.depth("q.dlq") == 0);
            worker.close();
        }

        broker.awaitDepth("q", 1);
    }

    @Test
    void aKilledWorkersMessageIsRepeatedAndOneThatKeepsKillingIsDeadLettered(TestBroker broker) throws Exception {
        Victim.LINE.fill(broker, 1);

        assertThat(SmallHeapJvm.finish(SmallHeapJvm.start(Victim.class, broker.uri()), 137))
                .contains("redelivered=false");
        assertThat(SmallHeapJvm.finish(SmallHeapJvm.start(Victim.class, broker.uri()), 137))
                .contains("redelivered=true");
        RecordingHandler next = new RecordingHandler();
        broker.start(Victim.LINE.worker(next));

        assertThat(broker.awaitDeadLetter(Victim.LINE.jobs()).kind()).isEqualTo("crashed");
        assertThat(next.count()).isZero();
    }

    /** Its {@code main} returns at once, so this also shows that a worker keeps its JVM alive. */
    static final class Victim {
        static final JobQueue LINE =
                JobQueue.on(Queue.quorum("q").deliveryLimit(1).deadLetterQueue());

        private Victim() {}

        public static void main(String[] arguments) {
            LINE.worker(delivery -> {
                        System.out.println("redelivered=" + delivery.redelivered());
                        Runtime.getRuntime().halt(137);
                        return Result.ok();
                    })
                    .uri(arguments[0])
                    .start()
                    .getOrThrow();
        }
    }

    @Test
    void aMessageWhoseTriesKeepLosingTheirConnectionIsDeadLetteredAfterTenNotedOnes(TestBroker broker) {
        line.fill(broker, 1);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery -> gate.pass());
            broker.start(line.worker(seen, options -> options.concurrency(30)));
            for (int deliveries = 1; deliveries <= 12; deliveries++) {
                seen.await(deliveries);
                broker.faults().cutConnections();
            }
            broker.awaitDepth("q.dlq", 1);
            assertThat(seen.count()).isEqualTo(12);
        }

        assertThat(broker.awaitDeadLetter(line.jobs()).kind()).isEqualTo("crashed");
    }

    @ParameterizedTest
    @MethodSource("io.github.amqpcontract.it.RetryTest#queues")
    void aRetryWhoseAckIsLostIsRepeatedAndNotLost(Queue queue, TestBroker broker) {
        JobQueue retrying = JobQueue.on(queue);
        RecordingHandler seen =
                new RecordingHandler(delivery -> delivery.attempt() == 1 ? Handler.retry("once") : Result.ok());
        broker.start(retrying.worker(seen));
        try (var lost = broker.faults().withholdAcks()) {
            broker.publish(retrying.jobs(), job(1));
            seen.await(2);
            broker.faults().cutConnections();
        }

        until(() -> Collections.frequency(seen.attempts(), 2) >= 2);
        assertThat(seen.all())
                .extracting(Delivery::messageId)
                .containsOnly(seen.all().get(0).messageId());
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void aDeletedQueueIsDeclaredAndConsumedAgain(String type, TestBroker broker) {
        JobQueue typed = JobQueue.on(JobQueue.ofType(type).deadLetterQueue());
        RecordingHandler seen = new RecordingHandler();
        List<Health> states = new CopyOnWriteArrayList<>();
        broker.start(typed.worker(seen).onHealth(states::add));

        broker.deleteQueue("q");
        until(() -> states.size() == 3);
        broker.publish(typed.jobs(), job(1));

        seen.await(1);
        assertThat(states).extracting(Health::state).containsExactly(State.RUNNING, State.RECOVERING, State.RUNNING);
        assertThat(states.get(1).cause().orElseThrow()).contains("queue \"q\"", "cancelled");
    }

    @Test
    @ExclusiveBroker
    void theBrokersAckTimeoutIsLoggedAndConsumingResumes(TestBroker broker) {
        try (var timeout = BrokerSettings.ackTimeout(broker, ofMillis(500));
                var log = new CapturedLog();
                var gate = new HandlerLatch()) {
            RecordingHandler seen =
                    new RecordingHandler(delivery -> delivery.redelivered() ? Result.ok() : gate.pass());
            broker.start(line.worker(seen));

            broker.publish(line.jobs(), job(1));

            seen.await(2);
            assertThat(log.text()).contains("Not consuming queue \"q\"", "timed out");
        }
    }

    @Test
    void aSilentLinkIsReplaced(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler();
        Worker worker = broker.start(line.worker(seen).heartbeat(ofSeconds(1)));
        try (var silence = broker.faults().goSilent()) {
            broker.publish(line.jobs(), job(1));
            until(() -> worker.health().state() == State.RECOVERING);
        }

        assertThat(seen.await(1).numbers()).containsOnly(1);
    }

    @Test
    @ExclusiveBroker
    void aRestartLosesNeitherQueuedMessagesNorWaitingRetries(TestBroker broker) {
        JobQueue retrying = JobQueue.retrying(JobQueue.backoff(1_500));
        Set<Integer> done = ConcurrentHashMap.newKeySet();
        broker.start(retrying.worker(delivery -> {
            if (delivery.attempt() == 1) {
                return Handler.retry("once");
            }
            done.add(delivery.payload().number());
            return Result.ok();
        }));
        Client client = broker.connect(retrying.client().publishTimeout(ofMinutes(2)));
        retrying.fill(broker, 50);
        CompletableFuture<Result<Confirmed, ValidationError>> meanwhile;

        try (var down = broker.faults().restartBroker()) {
            until(() -> client.health().state() == State.RECOVERING);
            meanwhile = client.publishAsync(retrying.jobs(), job(50));
        }

        assertThat(meanwhile.join().isOk()).isTrue();
        until(() -> done.containsAll(numbers(51)));
    }

    @Test
    @ExclusiveBroker
    void anAlarmHoldsDeadLettersButNotOtherMessages(TestBroker broker) {
        line.fill(broker, 40);
        RecordingHandler seen = new RecordingHandler(
                delivery -> delivery.payload().number() % 10 == 0 ? Handler.reject("no") : Result.ok());
        try (var alarm = broker.faults().memoryAlarm()) {
            Worker worker = broker.start(line.worker(seen));

            seen.await(40);
            until(() -> worker.health().state() == State.BLOCKED);
        }

        broker.awaitDeadLetters(line.jobs(), 4);
        broker.awaitIdle(line.jobs());
    }
}
