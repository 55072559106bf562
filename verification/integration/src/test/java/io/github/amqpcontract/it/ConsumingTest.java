package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.StreamPosition;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@AmqpTest
class ConsumingTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void runsTenHandlersAtOnceByDefault(TestBroker broker) {
        line.fill(broker, 30);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery -> gate.pass());
            broker.start(line.worker(seen));

            seen.await(10);
            broker.awaitDepth("q", 20);
            assertThat(seen.count()).isEqualTo(10);
            gate.open();

            broker.awaitIdle(line.jobs());
            assertThat(seen.numbers()).containsExactlyInAnyOrderElementsOf(numbers(30));
        }
    }

    @Test
    void prefetchAndConcurrencyAreSeparateBounds(TestBroker broker) {
        line.fill(broker, 30);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery -> gate.pass());
            broker.start(line.worker(seen, options -> options.prefetch(25).concurrency(3)));

            broker.awaitDepth("q", 5);
            seen.await(3);
            staysTrue(() -> seen.count() == 3);
        }
    }

    @Test
    void oneHandlerAtATimeKeepsQueueOrder(TestBroker broker) {
        line.fill(broker, 500);
        RecordingHandler seen = new RecordingHandler();

        broker.start(line.worker(seen, options -> options.concurrency(1)));

        assertThat(seen.await(500).numbers()).isEqualTo(numbers(500));
    }

    @Test
    void aSlowHandlerNeitherHoldsBackOtherAcksNorIsCoveredByThem(TestBroker broker) {
        line.fill(broker, 200);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(
                    delivery -> delivery.payload().number() % 100 == 3 ? gate.pass() : Result.ok());
            Worker worker = broker.start(line.worker(seen).drainTimeout(ofMillis(500)));

            seen.await(200);
            worker.close();
        }

        broker.awaitDepth("q", 2);
        assertThat(line.takeAll(broker)).containsExactlyInAnyOrder(3, 103);
    }

    @Test
    void anAckIsSentWhileTheOnlyThreadIsBusyWithTheNextMessage(TestBroker broker) {
        line.fill(broker, 101);
        try (var first = new HandlerLatch();
                var second = new HandlerLatch()) {
            broker.start(line.worker(
                    delivery -> delivery.payload().number() == 0 ? first.pass() : second.pass(),
                    options -> options.prefetch(100).concurrency(1)));
            broker.awaitDepth("q", 1);

            first.open();

            broker.awaitDepth("q", 0);
        }
    }

    @Test
    void aHigherPriorityConsumerGetsTheMessagesWhileItHasRoom(TestBroker broker) {
        RecordingHandler low = new RecordingHandler();
        RecordingHandler high = new RecordingHandler();
        broker.start(line.worker(low));
        broker.start(
                line.worker(high, options -> options.priority(5).prefetch(100).consumerTag("preferred")));

        line.fill(broker, 20);

        high.await(20);
        assertThat(low.count()).isZero();
    }

    @Test
    void anExclusiveConsumerKeepsOthersOut(TestBroker broker) {
        JobQueue classic = JobQueue.on(Queue.classic("q").dropPoison());
        broker.start(classic.worker(new RecordingHandler(), ConsumeOptions::exclusive));

        assertThat(IntegrationAssertions.cause(
                        classic.worker(new RecordingHandler()).uri(broker.uri()).start()))
                .hasMessageContaining("exclusive");
        until(() -> broker.connections() == 2);
    }

    @Test
    void listsEveryMistakeOfItsBuilder(TestBroker broker) {
        Command<Job> sibling = Command.of(JobQueue.EXCHANGE, "sibling", line.queue(), Job.class);
        JobQueue idle = JobQueue.on(Queue.quorum("idle").dropPoison());
        JobQueue foreign = JobQueue.on(Queue.quorum("foreign").dropPoison());

        var result = Worker.builder(line.contract().and(idle.contract()).and(Contract.of(sibling)))
                .uri(broker.uri())
                .handle(
                        line.jobs(),
                        new RecordingHandler(),
                        options -> options.prefetch(0).startAt(StreamPosition.first()))
                .handle(foreign.jobs(), new RecordingHandler())
                .start();

        assertThat(IntegrationAssertions.error(result).problems())
                .hasSize(5)
                .asString()
                .contains(
                        "prefetch: is 0",
                        "is for streams",
                        "partial()",
                        "Handle all of them or none",
                        "not in the worker's contract");
    }

    @Test
    void sourcesOnOneQueueMustAgreeOnItsOptions(TestBroker broker) {
        Command<Job> sibling = Command.of(JobQueue.EXCHANGE, "sibling", line.queue(), Job.class);

        var result = Worker.builder(Contract.of(line.jobs(), sibling))
                .uri(broker.uri())
                .handle(line.jobs(), new RecordingHandler(), options -> options.prefetch(1))
                .handle(sibling, new RecordingHandler(), options -> options.prefetch(2))
                .start();

        assertThat(IntegrationAssertions.error(result).toString()).contains("prefetch: differs");
    }

    @Test
    void handlersRunOnTheUsersExecutorEvenIfItRefusesAtFirst(TestBroker broker) throws ReflectiveOperationException {
        ExecutorService pool = Runtime.version().feature() >= 21
                ? (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null)
                : Executors.newFixedThreadPool(2);
        Set<Thread> theirs = ConcurrentHashMap.newKeySet();
        AtomicInteger offers = new AtomicInteger();
        line.fill(broker, 50);

        broker.start(line.worker(delivery -> {
                    Thread.currentThread().interrupt();
                    return theirs.contains(Thread.currentThread()) ? Result.ok() : Handler.reject("wrong thread");
                })
                .executor(task -> {
                    if (offers.incrementAndGet() < 3) {
                        throw new RejectedExecutionException("busy");
                    }
                    pool.execute(() -> {
                        theirs.add(Thread.currentThread());
                        task.run();
                    });
                }));

        broker.awaitIdle(line.jobs());
        assertThat(broker.depth("q.dlq")).isZero();
        pool.shutdown();
    }

    @Test
    void defaultOptionsFillInWhatASourceLeavesOut(TestBroker broker) {
        line.fill(broker, 30);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery -> gate.pass());
            broker.start(line.worker(seen, options -> options.concurrency(2))
                    .defaultOptions(options -> options.prefetch(7).concurrency(5)));

            seen.await(2);
            broker.awaitDepth("q", 23);
            assertThat(seen.count()).isEqualTo(2);
        }
    }

    @Test
    void takesNothingWhilePaused(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler();
        Worker worker = broker.start(line.worker(seen));

        worker.pause();
        line.fill(broker, 5);
        broker.awaitDepth("q", 5);
        assertThat(worker.health().state()).isEqualTo(State.PAUSED);
        assertThat(seen.count()).isZero();
        worker.resume();

        assertThat(seen.await(5).all()).noneMatch(Delivery::redelivered);
        assertThat(worker.health().state()).isEqualTo(State.RUNNING);
    }

    @Test
    void reportsEachSettlement(TestBroker broker) {
        JobQueue retrying = JobQueue.retrying(Retry.immediateRequeue().maxRetries(1));
        List<String> settled = new CopyOnWriteArrayList<>();
        retrying.fill(broker, 2);

        broker.start(retrying.worker(delivery -> delivery.payload().number() == 0 ? Result.ok() : Handler.retry("no"))
                .onSettled(each -> {
                    throw new IllegalStateException("a broken listener");
                })
                .onSettled(each -> settled.add(each.action() + " " + each.attempt() + " "
                        + each.failureKind().orElse("-"))));

        until(() -> settled.size() == 3);
        assertThat(settled).containsExactlyInAnyOrder("HANDLED 1 -", "RETRIED 1 -", "DEAD_LETTERED 2 exhausted");
    }
}
