package io.github.amqpcontract.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.watch.Enrolment;
import io.github.amqpcontract.client.watch.Outlook;
import io.github.amqpcontract.client.watch.Participant;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class AdvanceTest {
    record Job(String name) {}

    private static final Retry SLOW = Retry.ttlBackoff()
            .maxRetries(2)
            .initialDelay(ofMinutes(10))
            .maxDelay(ofHours(1))
            .multiplier(2)
            .jitter(false);
    private static final Command<Job> RUN =
            Command.of(Queue.quorum("jobs").retry(SLOW).deadLetterQueue(), Job.class);

    private final List<String> tries = new CopyOnWriteArrayList<>();

    private Handler<Job> noting(Handler<Job> handler) {
        return delivery -> {
            tries.add(delivery.payload().name() + delivery.attempt());
            return handler.handle(delivery);
        };
    }

    private static Handler<Job> failing() {
        return delivery -> Handler.retry("not yet");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void releasesEachRetryAtItsTimeOnTheBrokerOrInTheWorker(boolean ordered, TestBroker broker) {
        broker.start(Worker.builder(Contract.of(RUN))
                .handle(
                        RUN,
                        noting(failing()),
                        options -> ordered ? options.orderedBy(Job::name).ackTimeout(ofHours(4)) : options));
        broker.publish(RUN, new Job("a"));

        broker.awaitQuiet();
        assertThat(tries).containsExactly("a1");
        broker.advance(ofMinutes(6));
        assertThat(tries).containsExactly("a1");
        broker.advance(ofMinutes(23));
        assertThat(tries).containsExactly("a1", "a2");
        broker.advance(ofMinutes(1));
        assertThat(tries).containsExactly("a1", "a2", "a3");

        assertThat(broker.depth("jobs.dlq")).isOne();
        assertThat(broker.published(RUN)).containsExactly(new Job("a"));
    }

    @Test
    void releasesDelaysAndRetriesInOrderOfTimeAndKeepsTheRestWaiting(TestBroker broker) {
        Event<Job> due =
                Event.of(Exchange.topic("jobs"), "job.{name}", Job.class).delayable(ofHours(1));
        Subscription<Job> run = due.consumedBy(RUN.queue());
        broker.start(Worker.builder(Contract.of(run))
                .handle(run, noting(job -> job.payload().name().equals("a") ? Handler.retry("no") : Result.ok())));
        Client client = broker.client(Contract.of(run));
        Map.of("d", 59, "c", 20, "b", 12, "a", 1)
                .forEach((name, minutes) -> client.publish(
                                due.message(new Job(name)).delay(ofMinutes(minutes)))
                        .getOrThrow());

        broker.advance(ofMinutes(40));

        assertThat(tries).containsExactly("a1", "a2", "b1", "c1", "a3");
        assertThat(broker.scheduled(due).get(0).due()).isBefore(Instant.now().plus(ofMinutes(19)));
        broker.advance(ofMinutes(19));
        assertThat(tries).endsWith("d1");
        assertThat(broker.published(due)).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void honoursTheDelayThatAHandlerNames(boolean hasWaitQueues, TestBroker broker) {
        Retry retry = hasWaitQueues ? SLOW : Retry.immediateRequeue();
        Command<Job> run = Command.of(Queue.quorum("jobs").retry(retry).deadLetterQueue(), Job.class);
        broker.start(Worker.builder(Contract.of(run))
                .handle(run, noting(job -> job.attempt() == 1 ? Handler.retryAfter(ofHours(2), "429") : Result.ok())));
        broker.publish(run, new Job("a"));

        broker.advance(ofMinutes(119));
        assertThat(tries).containsExactly("a1");
        broker.advance(ofMinutes(1));
        assertThat(tries).containsExactly("a1", "a2");
    }

    @Test
    void missesNoRetryThatTheBrokerIsReleasingItself(TestBroker broker) {
        Retry quick = Retry.ttlBackoff().maxRetries(5).initialDelay(ofMillis(5)).multiplier(1);
        Command<Job> run = Command.of(Queue.quorum("jobs").retry(quick).deadLetterQueue(), Job.class);
        broker.start(Worker.builder(Contract.of(run)).handle(run, noting(failing())));
        broker.publish(run, new Job("a"));

        broker.advance(ofSeconds(1));

        assertThat(tries).hasSize(6);
    }

    @Test
    void movesARateLimitOn(TestBroker broker) {
        broker.start(Worker.builder(Contract.of(RUN))
                .handle(RUN, noting(job -> Result.ok()), options -> options.rateLimit(1, ofMinutes(1))));
        Stream.of("a", "b", "c", "d").forEach(name -> broker.publish(RUN, new Job(name)));

        broker.awaitQuiet();
        assertThat(tries).hasSize(1);
        broker.advance(ofMinutes(2));
        assertThat(tries).hasSize(3);
    }

    @Test
    void aHandlerThatHasJustFallenDueIsNoStall(TestBroker broker) {
        AtomicReference<Worker> worker = new AtomicReference<>();
        List<Health.State> beforeEachThread = new CopyOnWriteArrayList<>();
        worker.set(broker.start(Worker.builder(Contract.of(RUN))
                .executor(thread -> {
                    beforeEachThread.add(worker.get().health().state());
                    thread.run();
                })
                .handle(RUN, noting(job -> Result.ok()), options -> options.rateLimit(1, ofMinutes(1)))));
        Stream.of("a", "b").forEach(name -> broker.publish(RUN, new Job(name)));

        broker.advance(ofMinutes(1));

        assertThat(tries).hasSize(2);
        assertThat(beforeEachThread).containsOnly(Health.State.RUNNING);
    }

    /** Stands for a database whose updates take a moment. It holds one due time. */
    private record SlowStore(AtomicReference<Duration> left) implements Participant {
        @Override
        public Outlook look() {
            return new Outlook(List.of(), null);
        }

        @Override
        public void skip(Duration time) throws InterruptedException {
            Thread.sleep(200);
            left.updateAndGet(before -> before.minus(time));
        }
    }

    @Test
    void aTimeThatARetryStoresIsNotBroughtForwardByTheWaitBeforeThatRetry(TestBroker broker) {
        AtomicReference<Duration> left = new AtomicReference<>(Duration.ZERO);
        Handler<Job> storing = job -> {
            left.set(ofMinutes(15));
            return job.attempt() == 1 ? Handler.retry("not yet") : Result.ok();
        };
        broker.start(Worker.builder(Contract.of(RUN))
                .handle(
                        RUN,
                        noting(storing),
                        options -> options.orderedBy(Job::name).ackTimeout(ofHours(4))));
        Client client = broker.client(Contract.of(RUN));
        try (Enrolment store = Enrolment.of(new SlowStore(left))) {
            store.follow(client);
            client.publish(RUN, new Job("a")).getOrThrow();

            broker.advance(ofMinutes(11));
        }

        assertThat(tries).containsExactly("a1", "a2");
        assertThat(left.get()).isBetween(ofMinutes(13), ofMinutes(14));
    }

    @Test
    void triesAPostponedMessageAgainAndDoesNotWaitForMessagesBehindIt(TestBroker broker) {
        AtomicBoolean down = new AtomicBoolean(true);
        List<String> done = new CopyOnWriteArrayList<>();
        Command<Job> run = Command.of(Queue.quorum("jobs").deadLetterQueue(), Job.class);
        broker.start(Worker.builder(Contract.of(run))
                .handle(
                        run,
                        job -> down.get() || !done.add(job.payload().name())
                                ? Handler.postpone("down", null)
                                : Result.ok(),
                        options -> options.orderedBy(job -> "one key").prefetch(2)));
        Stream.of("a", "b", "c").forEach(name -> broker.publish(run, new Job(name)));

        broker.advance(ofMinutes(1));
        down.set(false);
        broker.advance(ofMinutes(1));

        assertThat(done).containsExactly("a", "b", "c");
        assertThatThrownBy(() -> broker.advance(ofSeconds(-1))).hasMessageContaining("forward only");
    }
}
