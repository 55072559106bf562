package io.github.amqpcontract.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Key;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.constraints.PositiveOrZero;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@AmqpTest
class BatchHandlerTest {
    public record Click(@PositiveOrZero int n) {}

    private static final Command<Click> CLICKS =
            Command.of(Queue.quorum("clicks").retry(Retry.immediateRequeue()).deadLetterQueue(), Click.class);
    private static final Contract CONTRACT = Contract.of(CLICKS);
    private static final Duration NEVER = Duration.ofMinutes(10);

    private final List<List<Integer>> calls = new CopyOnWriteArrayList<>();

    @Test
    void aBatchRunsWhenItIsFullAndTheDrainRunsTheRest(TestBroker broker) {
        publish(broker, 25);
        Worker worker = broker.start(
                Worker.builder(CONTRACT).handleBatch(CLICKS, this::note, options -> options.batch(10, NEVER)));
        await().until(() -> calls.size() == 2);
        broker.awaitDepth("clicks", 0);

        assertThat(worker.health().state()).isEqualTo(Health.State.RUNNING);
        assertThat(worker.drain().getOrThrow().abandoned()).isEmpty();

        assertThat(calls).containsExactly(range(0, 10), range(10, 20), range(20, 25));
        broker.awaitIdle(CLICKS);
    }

    @Test
    void aBatchThatIsNotFullRunsOnceItsFirstMessageHasWaited(TestBroker broker) {
        publish(broker, 3);
        long before = System.nanoTime();

        broker.start(Worker.builder(CONTRACT)
                .handleBatch(CLICKS, this::note, options -> options.batch(10, Duration.ofSeconds(1))));

        await().until(() -> !calls.isEmpty());
        assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(calls).containsExactly(range(0, 3));
    }

    @Test
    void onePoisonMessageInFiveHundredCostsOnlyItselfAndAnInvalidOneNeverEnters(TestBroker broker) {
        broker.declare(CONTRACT);
        broker.publish(
                Encoded.builder("", "clicks").body("{\"n\":-1}".getBytes(UTF_8)).build());
        publish(broker, 499);
        List<Integer> stored = new CopyOnWriteArrayList<>();

        broker.start(Worker.builder(CONTRACT)
                .handleBatch(
                        CLICKS,
                        batch -> {
                            var unused = note(batch);
                            if (numbers(batch).contains(321)) {
                                throw new IllegalStateException("poison");
                            }
                            assertThat(batch).allMatch(delivery -> delivery.attempt() == 1);
                            stored.addAll(numbers(batch));
                            return Result.ok();
                        },
                        options -> options.batch(500, NEVER)));

        assertThat(broker.awaitDeadLetters(CLICKS, 2))
                .extracting(DeadLetter::kind)
                .containsExactlyInAnyOrder("invalid", "defect");
        broker.awaitIdle(CLICKS);
        assertThat(stored).hasSize(498).isSorted().doesNotHaveDuplicates().doesNotContain(321, -1);
        assertThat(calls).hasSizeLessThanOrEqualTo(19);
    }

    @Test
    void aRetryAppliesToEachAndAPostponementUsesNoAttempt(TestBroker broker) {
        publish(broker, 4);
        List<Integer> attempts = new CopyOnWriteArrayList<>();

        broker.start(Worker.builder(CONTRACT)
                .handleBatch(
                        CLICKS,
                        batch -> {
                            batch.forEach(delivery -> attempts.add(delivery.attempt()));
                            return attempts.size() == 4
                                    ? Handler.postpone("away", null)
                                    : attempts.size() == 8 ? Handler.retry("again") : Result.ok();
                        },
                        options -> options.batch(4, NEVER)));

        broker.awaitIdle(CLICKS);
        assertThat(attempts).containsExactly(1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2);
    }

    @Test
    void middlewareSeesEachDeliveryAndTheBatchsResultEvenInTheLargestBatch(TestBroker broker) {
        publish(broker, 5_000);
        Key<Integer> doubled = Key.named("doubled");
        AtomicInteger sawOk = new AtomicInteger();
        AtomicInteger settled = new AtomicInteger();

        broker.start(Worker.builder(CONTRACT)
                .use((delivery, next) -> {
                    Result<Void, HandlerError> result = next.apply(delivery);
                    sawOk.addAndGet(result.isOk() && calls.size() == 1 ? 1 : 0);
                    return result;
                })
                .use(
                        CLICKS,
                        (delivery, next) -> delivery.payload().n() == 7
                                ? Result.ok()
                                : next.apply(delivery.with(
                                        doubled, 2 * delivery.payload().n())))
                .onSettled(settlement -> settled.incrementAndGet())
                .handleBatch(
                        CLICKS,
                        batch -> {
                            assertThat(batch)
                                    .allMatch(delivery ->
                                            delivery.context(doubled).orElseThrow()
                                                    == 2 * delivery.payload().n());
                            return note(batch);
                        },
                        options -> options.batch(5_000, NEVER)));

        await().atMost(Duration.ofMinutes(1)).until(() -> settled.get() == 5_000);
        assertThat(calls).hasSize(1);
        assertThat(calls.get(0)).hasSize(4_999).doesNotContain(7);
        assertThat(sawOk).hasValue(4_999);
    }

    @Test
    void anOrderedBatchHasOneMessageOfEachKey(TestBroker broker) {
        publish(broker, 60);

        broker.start(Worker.builder(CONTRACT)
                .handleBatch(
                        CLICKS,
                        this::note,
                        options -> options.batch(20, Duration.ofMillis(50))
                                .concurrency(3)
                                .orderedBy(click -> click.n() % 6)));

        broker.awaitIdle(CLICKS);
        assertThat(calls)
                .allSatisfy(call -> assertThat(call.stream().map(n -> n % 6)).doesNotHaveDuplicates());
        assertThat(calls.stream()
                        .flatMap(List::stream)
                        .collect(Collectors.groupingBy(n -> n % 6))
                        .values())
                .allSatisfy(key -> assertThat(key).hasSize(10).isSorted());
    }

    @Test
    void senselessOptionsAreContractErrors() {
        Command<Click> log = Command.of(Queue.stream("log").dropPoison(), Click.class);

        assertThat(Worker.builder(CONTRACT)
                        .handleBatch(CLICKS, this::note, options -> options.batch(0, NEVER))
                        .start()
                        .toString())
                .contains("Give 1 to 5000");
        assertThat(Worker.builder(CONTRACT)
                        .handleBatch(CLICKS, this::note, options -> options.batch(5, Duration.ofHours(1)))
                        .start()
                        .toString())
                .contains("ack timeout");
        assertThat(Worker.builder(CONTRACT)
                        .handle(CLICKS, delivery -> Result.ok(), options -> options.batch(5, NEVER))
                        .start()
                        .toString())
                .contains("is for handleBatch()");
        assertThat(Worker.builder(Contract.of(log))
                        .handleBatch(log, this::note)
                        .start()
                        .toString())
                .contains("one message at a time");
    }

    @Test
    void orderedBatchesStayFullAfterOneThatOutlastsTheLongestWait(TestBroker broker) {
        publish(broker, 200);
        Duration longestWait = Duration.ofMillis(500);

        broker.start(Worker.builder(CONTRACT)
                .handleBatch(
                        CLICKS,
                        batch -> {
                            Thread.sleep(calls.size() == 1 ? longestWait.toMillis() + 100 : 20); // The handler's work.
                            return note(batch);
                        },
                        options -> options.orderedBy(Click::n).batch(20, longestWait)));

        broker.awaitIdle(CLICKS);
        assertThat(calls).hasSizeLessThan(20);
    }

    @Test
    void anOpenBreakerTriesOneMessageAndNotABatch(TestBroker broker) {
        publish(broker, 100);

        broker.start(Worker.builder(CONTRACT)
                .handleBatch(
                        CLICKS,
                        batch -> note(batch).flatMap(none -> calls.size() < 6 ? Handler.retry("down") : Result.ok()),
                        options -> options.batch(50, Duration.ofSeconds(1)).pauseOnFailures(1, Duration.ofMillis(50))));

        broker.awaitIdle(CLICKS);
        assertThat(calls.subList(1, 6)).allMatch(batch -> batch.size() == 1);
        assertThat(broker.depth("clicks.dlq")).isZero();
    }

    private Result<Void, HandlerError> note(List<Delivery<Click>> batch) {
        calls.add(numbers(batch));
        return Result.ok();
    }

    private static List<Integer> numbers(List<Delivery<Click>> batch) {
        return batch.stream().map(delivery -> delivery.payload().n()).toList();
    }

    private static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    private static void publish(TestBroker broker, int count) {
        broker.client(CONTRACT)
                .publishAll(range(0, count).stream()
                        .map(n -> CLICKS.message(new Click(n)))
                        .toList())
                .forEach(Result::getOrThrow);
    }
}
