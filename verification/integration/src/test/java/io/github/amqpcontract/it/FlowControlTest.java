package io.github.amqpcontract.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rate limit, the circuit breaker, a handler's own delay, and pausing one queue. */
@AmqpTest
class FlowControlTest {
    public record Mail(int n) {}

    private static final Retry QUICK =
            Retry.ttlBackoff().initialDelay(Duration.ofMillis(50)).maxRetries(2);
    private static final Command<Mail> MAIL =
            Command.of(Queue.quorum("mail").retry(QUICK).deadLetterQueue(), Mail.class);
    private static final Command<Mail> SMS =
            Command.of(Queue.quorum("sms").retry(Retry.immediateRequeue()).deadLetterQueue(), Mail.class);
    private static final Contract CONTRACT = Contract.of(MAIL, SMS);

    private final List<Long> starts = new CopyOnWriteArrayList<>();
    private final Handler<Mail> timed = delivery -> {
        starts.add(System.nanoTime());
        return Result.ok();
    };

    @Test
    void noPeriodHasMoreStartsThanTheRateLimit(TestBroker broker) {
        publish(broker, MAIL, 40);

        broker.start(Worker.builder(CONTRACT)
                .partial()
                .handle(MAIL, timed, options -> options.rateLimit(10, Duration.ofMillis(500))));

        broker.awaitIdle(MAIL);
        List<Long> sorted = starts.stream().sorted().toList();
        assertThat(sorted).hasSize(40);
        // The handler reads the clock a little after the worker has, and by a varying amount.
        assertThat(IntStream.range(10, 40).mapToObj(i -> Duration.ofNanos(sorted.get(i) - sorted.get(i - 10))))
                .allMatch(gap -> gap.toMillis() >= 250);
        assertThat(Duration.ofNanos(sorted.get(39) - sorted.get(0))).isGreaterThan(Duration.ofMillis(1_250));
    }

    @Test
    void whatWaitsForTheRateLimitGoesBackBeforeTheAckTimeout(TestBroker broker) {
        publish(broker, MAIL, 5);

        Worker worker = broker.start(Worker.builder(CONTRACT)
                .partial()
                .handle(
                        MAIL,
                        timed,
                        options -> options.rateLimit(2, Duration.ofHours(1)).ackTimeout(Duration.ofSeconds(1))));

        await().until(() -> starts.size() == 2 && broker.channel().consumerCount("mail") == 0);
        broker.awaitDepth("mail", 3);
        assertThat(worker.health().state()).isEqualTo(Health.State.RUNNING);
    }

    @Test
    void anOutageCostsAFewCallsAndNoDeadLetterAndTheQueueThenCatchesUp(TestBroker broker) {
        publish(broker, MAIL, 2_000);
        AtomicInteger failedCalls = new AtomicInteger();
        AtomicBoolean down = new AtomicBoolean(true);
        Set<Integer> sent = ConcurrentHashMap.newKeySet();
        long before = System.nanoTime();
        Worker worker = broker.start(Worker.builder(CONTRACT)
                .partial()
                .handle(
                        MAIL,
                        delivery -> {
                            if (down.get()) {
                                failedCalls.incrementAndGet();
                                return Handler.retry("the mail server is down");
                            }
                            sent.add(delivery.payload().n());
                            return Result.ok();
                        },
                        options -> options.pauseOnFailures(5, Duration.ofMillis(200))
                                .ackTimeout(Duration.ofSeconds(1))));

        await().atMost(Duration.ofSeconds(30)).until(() -> failedCalls.get() >= 20);
        assertThat(worker.health().toString()).contains("RECOVERING", "5 failures in a row", "the mail server is down");
        down.set(false);
        long probes = Duration.ofNanos(System.nanoTime() - before).toMillis() / 200;

        broker.awaitIdle(MAIL);
        assertThat(failedCalls.get())
                .as("5, those under way, and the probes")
                .isLessThanOrEqualTo(5 + 10 + (int) probes);
        assertThat(sent).hasSize(2_000);
        assertThat(broker.depth("mail.dlq")).isZero();
        assertThat(worker.health().state()).isEqualTo(Health.State.RUNNING);
    }

    @Test
    void aBreakerWithNoMessageLeftToTryIsNoTroubleInTheHealth(TestBroker broker) {
        publish(broker, MAIL, 1);
        AtomicInteger tries = new AtomicInteger();
        Worker worker = broker.start(Worker.builder(CONTRACT)
                .partial()
                .handle(
                        MAIL,
                        delivery -> tries.incrementAndGet() < 4 ? Handler.retry("down") : Handler.reject("poison"),
                        options -> options.pauseOnFailures(2, Duration.ofMillis(100))));

        broker.awaitDeadLetter(MAIL);

        await().atMost(Duration.ofSeconds(30)).until(() -> worker.health().state() == Health.State.RUNNING);
    }

    @Test
    void poisonBehindABreakerUsesItsAttemptsWhileOtherKeysSucceed(TestBroker broker) {
        publish(broker, MAIL, 1);
        broker.start(Worker.builder(CONTRACT)
                .partial()
                .handle(
                        MAIL,
                        delivery -> delivery.payload().n() == 0 ? Handler.retry("poison") : timed.handle(delivery),
                        options -> options.orderedBy(Mail::n).pauseOnFailures(1, Duration.ofMillis(100))));

        await().atMost(Duration.ofSeconds(60)).until(() -> {
            broker.publish(MAIL, new Mail(1));
            return broker.depth("mail.dlq") > 0;
        });

        assertThat(broker.awaitDeadLetter(MAIL).attempts()).isEqualTo(3);
        assertThat(starts).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHandlerNamesItsOwnDelayWhetherOrNotTheQueueHasWaitQueues(boolean hasWaitQueues, TestBroker broker) {
        Command<Mail> source = hasWaitQueues ? MAIL : SMS;
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        publish(broker, source, 1);

        broker.start(Worker.builder(CONTRACT).partial().handle(source, delivery -> {
            starts.add(System.nanoTime());
            attempts.add(delivery.attempt());
            return delivery.attempt() == 1
                    ? Handler.retryAfter(Duration.ofSeconds(1), "429")
                    : Handler.reject("enough");
        }));

        assertThat(broker.awaitDeadLetter(source).raw().headers()).doesNotContainKey("x-amqp-contract-not-before");
        assertThat(attempts).containsExactly(1, 2);
        assertThat(Duration.ofNanos(starts.get(1) - starts.get(0))).isGreaterThanOrEqualTo(Duration.ofMillis(999));
    }

    @Test
    void oneQueueIsPausedWhileTheOtherGoesOn(TestBroker broker) {
        Worker worker =
                broker.start(Worker.builder(CONTRACT).handle(MAIL, timed).handle(SMS, timed));

        worker.pause(MAIL.queue());
        worker.pause();
        worker.resume();
        publish(broker, MAIL, 3);
        publish(broker, SMS, 2);

        broker.awaitIdle(SMS);
        broker.awaitDepth("mail", 3);
        assertThat(worker.health()).hasToString("RUNNING: paused: mail");
        worker.pause(SMS.queue());
        assertThat(worker.health().state()).isEqualTo(Health.State.PAUSED);
        worker.resume(MAIL.queue());
        broker.awaitIdle(MAIL);
        assertThat(starts).hasSize(5);
    }

    @Test
    void senselessNumbersAreContractErrors() {
        List<UnaryOperator<ConsumeOptions<Mail>>> mistakes = List.of(
                options -> options.rateLimit(0, Duration.ofSeconds(1)),
                options -> options.rateLimit(1, Duration.ZERO),
                options -> options.rateLimit(1, null),
                options -> options.pauseOnFailures(0, Duration.ofSeconds(1)),
                options -> options.pauseOnFailures(1, Duration.ofSeconds(-1)),
                options -> options.onMissed(() -> {}));

        assertThat(mistakes)
                .allMatch(options -> Worker.builder(CONTRACT)
                        .partial()
                        .handle(MAIL, timed, options)
                        .start()
                        .isErr());
    }

    private static void publish(TestBroker broker, Command<Mail> route, int count) {
        broker.client(CONTRACT)
                .publishAll(IntStream.range(0, count)
                        .mapToObj(n -> route.message(new Mail(n)))
                        .toList())
                .forEach(Result::getOrThrow);
    }
}
