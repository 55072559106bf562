package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A quorum queue counts each return of a message. Nothing that a worker does of its own accord may use that count up. */
@AmqpTest
class DeliveryLimitTest {
    private static final int MESSAGES = 120;
    private static final int TIMES = 23;

    private final List<Integer> done = new CopyOnWriteArrayList<>();
    private final AtomicInteger begun = new AtomicInteger();
    private volatile boolean disturbing = true;

    private static JobQueue line(boolean singleActive) {
        return line(singleActive, 20);
    }

    private static JobQueue line(boolean singleActive, int limit) {
        Queue queue = Queue.quorum("q").deliveryLimit(limit).deadLetterQueue();
        return JobQueue.on(singleActive ? queue.singleActiveConsumer() : queue);
    }

    private static ConsumeOptions<Job> ordered(ConsumeOptions<Job> options) {
        return options.orderedBy(job -> "one key").prefetch(100);
    }

    private Result<Void, HandlerError> slowly(Delivery<Job> delivery) throws InterruptedException {
        begun.incrementAndGet();
        Thread.sleep(disturbing ? 100 : 0); // the work itself
        done.add(delivery.payload().number());
        return Result.ok();
    }

    private Result<Void, HandlerError> afterTheOutage(Delivery<Job> delivery) throws InterruptedException {
        if (disturbing) {
            begun.incrementAndGet();
            return Handler.postpone("the database is down", null);
        }
        return slowly(delivery);
    }

    private void awaitMore(int before) {
        until(() -> begun.get() > before || done.contains(MESSAGES - 1));
    }

    private List<Integer> finish(TestBroker broker, JobQueue line) {
        disturbing = false;
        broker.awaitIdle(line.jobs());
        assertThat(broker.depth("q.dlq")).isZero();
        return done.stream().distinct().toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pausingASingleActiveConsumerCostsNeitherMessagesNorOrder(boolean postponing, TestBroker broker) {
        JobQueue line = line(true);
        line.fill(broker, MESSAGES);
        Worker worker =
                broker.start(line.worker(postponing ? this::afterTheOutage : this::slowly, DeliveryLimitTest::ordered));

        for (int i = 0; i < TIMES; i++) {
            worker.pause();
            // Where a handler is running, give the worker its chance to hand the rest back.
            int finished = done.size();
            until(() -> postponing || done.size() >= begun.get() || done.size() > finished);
            int before = begun.get();
            worker.resume();
            if (!postponing) {
                awaitMore(before);
            }
        }

        assertThat(finish(broker, line)).isEqualTo(numbers(MESSAGES));
    }

    @Test
    void aRollingDeployCostsNeitherMessagesNorOrder(TestBroker broker) {
        JobQueue line = line(true);
        line.fill(broker, MESSAGES);
        Worker old = broker.start(line.worker(this::slowly, DeliveryLimitTest::ordered));

        for (int i = 0; i < TIMES; i++) {
            Worker next = broker.start(line.worker(this::slowly, DeliveryLimitTest::ordered));
            old.close();
            old = next;
            awaitMore(begun.get());
        }

        assertThat(finish(broker, line)).isEqualTo(numbers(MESSAGES));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void drainsThatRunOutCostNeitherMessagesNorOrder(boolean singleActive, TestBroker broker) {
        JobQueue line = line(singleActive, BrokerQueues.BACKSTOP);
        line.fill(broker, MESSAGES);

        for (int i = 0; i < TIMES; i++) {
            int finished = done.size();
            Worker worker = broker.start(
                    line.worker(this::slowly, DeliveryLimitTest::ordered).drainTimeout(Duration.ZERO));
            until(() -> done.size() > finished + 1);
            worker.close();
        }
        broker.start(line.worker(this::slowly, DeliveryLimitTest::ordered));

        assertThat(finish(broker, line)).isEqualTo(numbers(MESSAGES));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void postponedMessagesKeepTheirOrderThroughRestartsThatNearTheLimit(boolean singleActive, TestBroker broker) {
        Queue queue = Queue.quorum("q").deliveryLimit(6).deadLetterQueue();
        JobQueue line = JobQueue.on(singleActive ? queue.singleActiveConsumer() : queue);
        line.fill(broker, MESSAGES);

        for (int i = 0; i < 6; i++) {
            int before = begun.get();
            Worker worker = broker.start(line.worker(this::afterTheOutage, DeliveryLimitTest::ordered)
                    .drainTimeout(Duration.ZERO));
            awaitMore(before);
            worker.close();
        }
        broker.start(line.worker(this::afterTheOutage, DeliveryLimitTest::ordered));

        assertThat(finish(broker, line)).isEqualTo(numbers(MESSAGES));
    }

    @Test
    void messagesNearTheLimitKeepTheirOrderThroughALostConnection(TestBroker broker) throws Exception {
        JobQueue line = line(false, 8);
        line.fill(broker, 10);
        for (int returns = 0; returns < 4; returns++) {
            try (Channel channel = broker.channel()) {
                channel.basicConsume("q", new DefaultConsumer(channel));
                broker.awaitDepth("q", 0);
            }
            broker.awaitDepth("q", 10);
        }
        broker.start(line.worker(this::afterTheOutage, DeliveryLimitTest::ordered));
        awaitMore(0);
        broker.awaitDepth("q", 0);
        broker.faults().cutConnections();

        assertThat(finish(broker, line)).isEqualTo(numbers(10));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void messagesThatNoWorkerFinishesAreRenewed(boolean postponing, TestBroker broker) {
        JobQueue line = line(false);
        line.fill(broker, 5);

        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(postponing ? this::afterTheOutage : delivery -> gate.pass());
            for (int i = 0; i < TIMES; i++) {
                int before = seen.count();
                Worker worker = broker.start(line.worker(seen).drainTimeout(ofMillis(10)));
                seen.await(before + 1);
                worker.close();
            }
            assertThat(seen.all())
                    .allMatch(delivery ->
                            delivery.attempt() == 1 && delivery.routingKey().equals("job.q"));
        }
        disturbing = false;
        broker.start(line.worker(this::slowly));

        assertThat(finish(broker, line)).containsExactlyInAnyOrderElementsOf(numbers(5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMessageThatKeepsCostingTheConnectionTakesNoNeighbourWithIt(boolean ordered, TestBroker broker) {
        JobQueue line = JobQueue.on(Queue.quorum("q").deliveryLimit(8).deadLetterQueue());
        line.fill(broker, 6);
        disturbing = false;
        AtomicInteger losses = new AtomicInteger();
        CompletableFuture<Worker> worker = new CompletableFuture<>();

        worker.complete(broker.start(line.worker(
                        delivery -> {
                            if (delivery.payload().number() > 0) {
                                return slowly(delivery);
                            }
                            worker.join();
                            int before = losses.get();
                            broker.faults().cutConnections();
                            until(() -> losses.get() > before);
                            return Result.ok();
                        },
                        options -> (ordered ? ordered(options) : options).concurrency(1))
                .onHealth(health -> losses.addAndGet(health.state() == Health.State.RUNNING ? 1 : 0))));

        DeadLetter letter = broker.awaitDeadLetter(line.jobs());
        assertThat(letter.kind()).isEqualTo("crashed");
        assertThat(line.jobs().schema().decode(letter.raw()).getOrThrow().number())
                .isZero();
        assertThat(finish(broker, line)).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
    }

    @Test
    void orderedMessagesThatNoWorkerFinishesWithinALowLimitAreDeadLetteredInOrder(TestBroker broker) {
        JobQueue line = line(false, 4);
        line.fill(broker, 3);

        for (int i = 0; i < 5; i++) {
            int before = begun.get();
            Worker worker = broker.start(line.worker(this::afterTheOutage, DeliveryLimitTest::ordered));
            awaitMore(before);
            worker.close();
        }

        assertThat(broker.awaitDeadLetters(line.jobs(), 3))
                .extracting(letter ->
                        line.jobs().schema().decode(letter.raw()).getOrThrow().number())
                .containsExactly(0, 1, 2);
    }

    @Test
    @ExclusiveBroker
    void theStartWarnsOnceOfAnOrderedQueueThatWasDeclaredWithTheEarlierLimit(TestBroker broker) {
        line(false, 20).fill(broker, 1);
        JobQueue today = JobQueue.quorum();

        try (var log = new CapturedLog()) {
            broker.start(today.worker(this::slowly)).close();
            assertThat(log.text()).doesNotContain("delivery limit");
            broker.start(today.worker(this::slowly, DeliveryLimitTest::ordered));

            assertThat(log.text()).containsOnlyOnce("The delivery limit of [queue \"q\"] is 20 or less");
        }
    }
}
