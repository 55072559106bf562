package io.github.amqpcontract.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

@AmqpTest
class PartitionsTest {
    public record Entry(String account, int n) {}

    private static final Event<Entry> ENTRY =
            Event.of(Exchange.topic("bank"), "entry", Entry.class).partitionedBy("account");
    private static final Subscription<Entry> BOOK = ledger(8);
    private static final Contract CONTRACT = Contract.of(BOOK);

    private static Subscription<Entry> ledger(int partitions) {
        return ENTRY.consumedBy(Queue.quorum("ledger")
                .partitions(partitions)
                .retry(Retry.ttlBackoff().initialDelay(Duration.ofMillis(10)))
                .deadLetterQueue());
    }

    @Test
    void eachSubscriberSplitsByTheDocumentedHashAndAnUnstampedMessageGoesFirst(TestBroker broker) {
        Client client = broker.client(CONTRACT.and(
                Contract.of(ENTRY.consumedBy(Queue.quorum("audit").partitions(2).dropPoison()))));

        Map<String, Long> expected = new TreeMap<>(Map.of("ledger.partition-0", 1L, "audit.partition-0", 1L));
        broker.publish(Encoded.builder("bank", "entry").mandatory(true).build());

        for (String account : List.of("a", "b", "c", "d", "e", "Zoë")) {
            client.publish(ENTRY, new Entry(account, 0)).getOrThrow();
            CRC32 hash = new CRC32();
            hash.update(account.getBytes(UTF_8));
            expected.merge("ledger.partition-" + hash.getValue() % 8, 1L, Long::sum);
            expected.merge("audit.partition-" + hash.getValue() % 2, 1L, Long::sum);
            expected.forEach(broker::awaitDepth);
        }

        assertThat(IntStream.range(0, 8)
                        .mapToLong(index -> broker.depth("ledger.partition-" + index))
                        .sum())
                .isEqualTo(7);
    }

    @Test
    void workersJoinAndLeaveWithNoBreakInAnyKeysOrder(TestBroker broker) {
        Subscription<Entry> book = ledger(16);
        Contract contract = Contract.of(book);
        Map<String, List<Integer>> booked = new ConcurrentHashMap<>();
        Set<Integer> active = ConcurrentHashMap.newKeySet();
        AtomicInteger done = new AtomicInteger();
        IntFunction<Worker> start = id -> broker.start(Worker.builder(contract)
                .handle(
                        book,
                        delivery -> {
                            if (delivery.payload().n() % 25 == 0 && delivery.attempt() == 1) {
                                return Handler.retry("once");
                            }
                            active.add(id);
                            booked.computeIfAbsent(
                                            delivery.payload().account(), account -> new CopyOnWriteArrayList<>())
                                    .add(delivery.payload().n());
                            done.incrementAndGet();
                            return Result.ok();
                        },
                        options -> options.rateLimit(100, Duration.ofMillis(200))));
        Client client = broker.client(contract);
        client.publishAll(IntStream.range(0, 4_000)
                        .mapToObj(n -> ENTRY.message(new Entry("account-" + n % 40, n / 40)))
                        .toList())
                .forEach(Result::getOrThrow);

        Worker first = start.apply(1);
        await().until(() -> done.get() > 100);
        var unusedSecond = start.apply(2);
        if (!broker.version().startsWith("3.")) {
            await().until(() -> active.contains(2));
        }
        first.close();
        var unusedThird = start.apply(3);

        broker.timeout(Duration.ofMinutes(1)).awaitIdle(book);
        assertThat(booked)
                .hasSize(40)
                .allSatisfy((account, numbers) -> assertThat(numbers)
                        .isEqualTo(IntStream.range(0, 100).boxed().toList()));
    }

    @Test
    void aWorkerThatJoinsGetsNothingOfAKeyWhoseFirstMessageIsStillBeingHandled(TestBroker broker) throws Exception {
        // These eight fall into different partitions.
        List<String> accounts = List.of("0", "1", "2", "3", "4", "5", "6", "7");
        Client client = broker.client(CONTRACT);
        accounts.forEach(account -> client.publish(ENTRY, new Entry(account, 0)).getOrThrow());
        CountDownLatch begun = new CountDownLatch(accounts.size());
        CountDownLatch release = new CountDownLatch(1);
        List<Integer> finished = new CopyOnWriteArrayList<>();
        Set<String> started = ConcurrentHashMap.newKeySet();
        Handler<Entry> handler = delivery -> {
            Entry entry = delivery.payload();
            if (entry.n() == 0) {
                begun.countDown();
                release.await();
                started.add(entry.account());
            } else {
                finished.add(started.contains(entry.account()) ? 1 : 0);
            }
            return Result.ok();
        };
        broker.start(Worker.builder(CONTRACT).handle(BOOK, handler));
        begun.await();

        broker.start(Worker.builder(CONTRACT).handle(BOOK, handler));
        accounts.forEach(account -> client.publish(ENTRY, new Entry(account, 1)).getOrThrow());
        await().during(Duration.ofMillis(500)).until(finished::isEmpty);
        release.countDown();

        await().untilAsserted(() -> assertThat(finished).hasSameSizeAs(accounts).containsOnly(1));
    }

    @Test
    void anotherOrderThanThatOfThePartitionKeyIsRefused(TestBroker broker) {
        assertThat(Worker.builder(CONTRACT)
                        .uri(broker.uri())
                        .handle(BOOK, delivery -> Result.ok(), options -> options.orderedBy(Entry::n))
                        .start()
                        .toString())
                .contains("by its partition key");
    }

    @Test
    void theConcurrencyHoldsForAllPartitionsTogetherAndNoneIsStarved(TestBroker broker) {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch three = new CountDownLatch(3);
        broker.client(CONTRACT)
                .publishAll(IntStream.range(0, 400)
                        .mapToObj(n -> ENTRY.message(new Entry("account-" + n, n)))
                        .toList())
                .forEach(Result::getOrThrow);

        Worker worker = broker.start(Worker.builder(CONTRACT)
                .handle(
                        BOOK,
                        delivery -> {
                            most.accumulateAndGet(running.incrementAndGet(), Math::max);
                            three.countDown();
                            three.await();
                            Thread.sleep(1); // The handler's work, during which a fourth could start.
                            running.decrementAndGet();
                            return Result.ok();
                        },
                        options -> options.concurrency(3)));

        broker.awaitIdle(BOOK);
        assertThat(most).hasValue(3);
        assertThat(worker.concurrency(BOOK.queue())).isEqualTo(3);
    }

    @Test
    void allShareOneDeadLetterQueueAndAReplayReturnsToItsPartition(TestBroker broker) {
        AtomicBoolean mended = new AtomicBoolean();
        List<String> booked = new CopyOnWriteArrayList<>();
        broker.start(Worker.builder(CONTRACT)
                .handle(
                        BOOK,
                        delivery ->
                                mended.get() && booked.add(delivery.payload().account())
                                        ? Result.ok()
                                        : Handler.reject("closed")));
        List<String> accounts = List.of("a", "b", "c", "d");
        accounts.forEach(account -> broker.publish(ENTRY, new Entry(account, 0)));

        List<DeadLetter> letters = broker.awaitDeadLetters(BOOK, 4);
        mended.set(true);
        letters.forEach(letter -> broker.publish(letter.replay().orElseThrow()));

        await().untilAsserted(() -> assertThat(booked).containsExactlyInAnyOrderElementsOf(accounts));
    }

    @Test
    void anotherCountIsRefusedAtTheStartAndDoublesNoMessage(TestBroker broker) {
        Client client = broker.client(CONTRACT);

        assertThatThrownBy(() -> broker.client(Contract.of(ledger(16)))).hasStackTraceContaining("unstamped-of-8");
        client.publishAll(IntStream.range(0, 100)
                        .mapToObj(n -> ENTRY.message(new Entry("account-" + n, n)))
                        .toList())
                .forEach(Result::getOrThrow);

        assertThat(IntStream.range(0, 16)
                        .mapToLong(index -> broker.depth("ledger.partition-" + index))
                        .sum())
                .isEqualTo(100);
    }

    @Test
    void whatCannotWorkIsAContractError() {
        Queue split = Queue.quorum("q").partitions(2).dropPoison();
        Event<Entry> unkeyed = Event.of(ENTRY.exchange(), "other", Entry.class);

        assertThat(List.of(
                        Contract.of(ledger(3)),
                        Contract.of(ledger(128)),
                        Contract.of(ledger(0)),
                        Contract.of(unkeyed.consumedBy(split)),
                        Contract.of(ENTRY.consumedBy(split, "#"), unkeyed),
                        Contract.of(ENTRY.partitionedBy("acount").consumedBy(split)),
                        Contract.of(ENTRY.consumedBy(
                                Queue.classic("q").partitions(2).dropPoison())),
                        Contract.of(Command.of(split, Entry.class).partitionedBy("account"))))
                .allMatch(contract -> contract.check().isErr());
    }
}
