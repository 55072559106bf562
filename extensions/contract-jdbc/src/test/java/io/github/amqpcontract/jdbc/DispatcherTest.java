package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.Tap;
import io.github.amqpcontract.testkit.TestBroker;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Draining, and its order, while nothing fails. */
@AmqpTest
class DispatcherTest extends DatabaseTest {
    @Test
    void sendsWhatWasCommittedAndNothingThatWasRolledBack(TestBroker broker) throws Exception {
        start(eager(broker.client(Bank.CONTRACT)));
        Tap<Bank.Entry> posted = broker.tap(Bank.POSTED);
        try (Connection connection = begin()) {
            outbox.add(connection, Bank.POSTED, new Bank.Entry("a", 1)).getOrThrow();
            connection.rollback();
            String id =
                    outbox.add(connection, Bank.POSTED, new Bank.Entry("a", 2)).getOrThrow();
            connection.commit();

            assertThat(posted.await()).isEqualTo(new Bank.Entry("a", 2));
            awaitBacklog(0, 0);
            assertThat(arrived(broker)).containsExactly(id);
        }
    }

    @Test
    void findsARowWhoseLowerIdCommitsLate(TestBroker broker) throws Exception {
        start(eager(broker.client(Bank.CONTRACT)));
        try (Connection slow = begin()) {
            outbox.add(slow, Bank.entry(Bank.POSTED, "loose", 1)).getOrThrow();
            outbox.add(slow, Bank.entry(Bank.POSTED, "a", 1), "a").getOrThrow();
            commit(quick ->
                    outbox.add(quick, Bank.entry(Bank.POSTED, "loose", 2)).getOrThrow());
            post(Bank.POSTED, "b", 1, 1);
            awaitBacklog(0, 0);
            assertThat(arrived(broker)).containsExactlyInAnyOrder("loose2", "b1");
            slow.commit();
        }

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactlyInAnyOrder("loose1", "a1");
    }

    @Test
    void severalDispatchersSendEachRowOnceAndEachKeyInCommitOrder(TestBroker broker) throws Exception {
        Set<String> unconfirmed = ConcurrentHashMap.newKeySet();
        List<String> overlaps = new CopyOnWriteArrayList<>();
        Client client = broker.connect(Client.builder(Bank.CONTRACT).interceptPublish((message, next) -> {
            String key = message.messageId().substring(0, 1);
            if (!key.equals("-") && !unconfirmed.add(key)) {
                overlaps.add(message.messageId());
            }
            return next.apply(message).whenComplete((result, thrown) -> unconfirmed.remove(key));
        }));
        for (int i = 0; i < 3; i++) {
            start(eager(client).batchSize(3 + 7 * i).lease(ofMinutes(5)));
        }
        List<String> keys = List.of("a", "b", "c", "é", "\uffe0");
        Map<String, List<String>> added = new ConcurrentHashMap<>();
        AtomicInteger numbers = new AtomicInteger();
        List<Future<Boolean>> writers = IntStream.range(0, 4)
                .mapToObj(seed -> inBackground(() -> {
                    Random random = new Random(seed);
                    for (int i = 0; i < 40; i++) {
                        String key = keys.get(random.nextInt(keys.size()));
                        int number = numbers.incrementAndGet();
                        commit(connection -> {
                            outbox.add(connection, Bank.entry(Bank.POSTED, "-", number))
                                    .getOrThrow();
                            String id = outbox.add(connection, Bank.entry(Bank.POSTED, key, number), key)
                                    .getOrThrow();
                            added.computeIfAbsent(key, any -> new CopyOnWriteArrayList<>())
                                    .add(id);
                        });
                    }
                    return true;
                }))
                .toList();
        for (Future<Boolean> writer : writers) {
            writer.get();
        }

        awaitBacklog(0, 0);
        List<String> arrived = arrived(broker);
        assertThat(arrived).hasSize(320).doesNotHaveDuplicates();
        added.forEach((key, ids) ->
                assertThat(arrived).filteredOn(id -> id.startsWith(key)).isEqualTo(ids));
        assertThat(overlaps).isEmpty();
    }

    @Test
    void moreKeysThanABatchHoldsKeepTheirOrderWithOrWithoutABacklog(TestBroker broker) throws Exception {
        // The keys are taken by name: first some with a backlog, then many without, then some with one again.
        IntUnaryOperator rows = key -> key < 110 || key >= 280 ? 7 : 1;
        commit(connection -> {
            for (int key = 100; key < 290; key++) {
                for (int number = 1; number <= rows.applyAsInt(key); number++) {
                    outbox.add(connection, Bank.entry(Bank.POSTED, key + "/", number), "k" + key)
                            .getOrThrow();
                }
            }
        });

        start(eager(broker.client(Bank.CONTRACT)).batchSize(10));

        awaitBacklog(0, 0);
        List<String> arrived = arrived(broker);
        for (int key = 100; key < 290; key++) {
            String prefix = key + "/";
            assertThat(arrived)
                    .filteredOn(id -> id.startsWith(prefix))
                    .isEqualTo(IntStream.rangeClosed(1, rows.applyAsInt(key))
                            .mapToObj(number -> prefix + number)
                            .toList());
        }
    }

    @Test
    void aKeyWithAHugeBacklogLetsOthersGoFirst(TestBroker broker) throws Exception {
        post(Bank.POSTED, "a", 1, 1500);
        commit(connection -> {
            for (int number = 1; number <= 1500; number++) {
                outbox.add(connection, Bank.entry(Bank.POSTED, "loose", number)).getOrThrow();
            }
        });
        post(Bank.POSTED, "b", 1, 1);

        start(eager(broker.client(Bank.CONTRACT)).batchSize(10));

        assertThat(broker.take("ledger", 60))
                .map(message -> message.messageId().orElseThrow())
                .contains("a1", "b1", "loose1");
    }

    @Test
    void everGreaterNewKeysDoNotStarveASmallOne(TestBroker broker) throws Exception {
        AtomicInteger keys = new AtomicInteger(100_000);
        post(Bank.POSTED, "a", 1, 2);
        for (int i = 0; i < 8; i++) {
            post(Bank.POSTED, "k" + keys.incrementAndGet(), 1, 1);
        }
        // Each publish adds a greater key, so the end of the keys is never in sight.
        start(eager(broker.connect(Client.builder(Bank.CONTRACT).interceptPublish((message, next) -> {
                    try {
                        post(Bank.POSTED, "k" + keys.incrementAndGet(), 1, 1);
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                    return next.apply(message);
                })))
                .batchSize(2));

        eventually(() -> assertThat(column("SELECT status FROM amqp_outbox WHERE message_id = 'a2'"))
                .containsExactly("sent"));
    }

    @Test
    void holdsABoundedSizeOfBodies(TestBroker broker) throws Exception {
        AtomicInteger unconfirmed = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Client client = broker.connect(Client.builder(Bank.CONTRACT).interceptPublish((message, next) -> {
            most.accumulateAndGet(unconfirmed.incrementAndGet(), Math::max);
            return next.apply(message).whenComplete((result, thrown) -> unconfirmed.decrementAndGet());
        }));
        commit(connection -> {
            for (int i = 0; i < 4; i++) {
                outbox.add(
                                connection,
                                Encoded.builder("bank", "stray")
                                        .mandatory(false)
                                        .body(new byte[5 << 20])
                                        .build())
                        .getOrThrow();
            }
        });

        start(eager(client));

        awaitBacklog(0, 0);
        assertThat(most).hasValueBetween(1, 2);
    }

    @Test
    void wakingDoesNotWaitForThePoll(TestBroker broker) throws Exception {
        post(Bank.POSTED, "a", 1, 1);
        OutboxDispatcher dispatcher = start(eager(broker.client(Bank.CONTRACT)).pollInterval(Duration.ofHours(1)));
        awaitBacklog(0, 0);

        post(Bank.POSTED, "a", 2, 2);
        dispatcher.wake();

        awaitBacklog(0, 0);
        dispatcher.close();
        assertThat(dispatcher.health().state()).isSameAs(Health.State.CLOSED);
    }

    @Test
    void prunesWhatItSent(TestBroker broker) throws Exception {
        post(Bank.POSTED, "a", 1, 3);

        start(eager(broker.client(Bank.CONTRACT)).keepSent(Duration.ZERO));

        eventually(() -> assertThat(column("SELECT id FROM amqp_outbox")).isEmpty());
        assertThat(arrived(broker)).isEqualTo(ids("a", 1, 3));
    }

    @Test
    void doesNotStartWithoutItsTables(TestBroker broker) {
        assertThat(defect(Outbox.of(emptyDatabase())
                        .dispatcher(broker.client(Bank.CONTRACT))
                        .start()))
                .hasMessageContaining("JdbcSchema.migrate");
    }
}
