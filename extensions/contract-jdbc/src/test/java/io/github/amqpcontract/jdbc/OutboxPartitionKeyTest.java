package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Event;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.outbox.ScheduledRows;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** A route's partition key orders its messages in the outbox, with no further argument. */
@AmqpTest
class OutboxPartitionKeyTest extends DatabaseTest {
    private static final Event<Bank.Entry> ENTRY = Bank.POSTED.partitionedBy("account");

    @Test
    void twoDispatchersKeepEachAccountsOrder(TestBroker broker) throws Exception {
        commit(connection -> {
            for (int number = 1; number <= 60; number++) {
                outbox.add(connection, entry("a", number)).getOrThrow();
                outbox.add(connection, entry("b", number)).getOrThrow();
            }
        });

        List<String> arrived = dispatchWithTwo(broker);

        assertThat(arrived).filteredOn(id -> id.startsWith("a")).isEqualTo(ids("a", 1, 60));
        assertThat(arrived).filteredOn(id -> id.startsWith("b")).isEqualTo(ids("b", 1, 60));
    }

    @Test
    void itIsTheSameKeyAsOneThatIsGivenAndAGivenOneWins() throws Exception {
        commit(connection -> {
            outbox.add(connection, ENTRY, new Bank.Entry("a\\", 1)).getOrThrow();
            outbox.add(connection, entry("a\\", 2)).getOrThrow();
            outbox.add(connection, entry("b", 1), "a\\").getOrThrow();
        });

        assertThat(keys()).containsExactly("a\\", "a\\", "a\\");
    }

    @Test
    void itMayBeEmptyOrOfAnyLength() throws Exception {
        String beginning = "一".repeat(5000);
        commit(connection -> {
            for (String account : List.of("", beginning + "a", beginning + "b", beginning + "a", "")) {
                outbox.add(connection, ENTRY, new Bank.Entry(account, 1)).getOrThrow();
            }
        });

        List<String> keys = keys();
        assertThat(keys).map(keys::indexOf).containsExactly(0, 1, 2, 1, 0);
    }

    @Test
    void bytesThatWereEncodedBeforehandKeepTheOrderOfTheirPartition() throws Exception {
        commit(connection -> {
            for (String account : List.of("a", "b", "a")) {
                outbox.add(connection, entry(account, 1).encode().getOrThrow()).getOrThrow();
            }
        });

        List<String> keys = keys();
        assertThat(keys).map(keys::indexOf).containsExactly(0, 1, 0);
    }

    @Test
    void oppositeTransfersThatEachAddInOneCallDoNotDeadlock() throws Exception {
        List<Future<Boolean>> transfers = new ArrayList<>();
        post(Bank.POSTED, "a", 1, 1);
        post(Bank.POSTED, "b", 1, 1);
        try (Connection connection = begin()) {
            // Each transfer gets as far as its first key, and both go on together.
            Outgoing<Bank.Entry> debit = entry("a", 2);
            Outgoing<Bank.Entry> credit = entry("b", 2);
            outbox.addAll(connection, List.of(debit, credit)).getOrThrow();
            for (List<Outgoing<Bank.Entry>> transfer :
                    List.of(List.of(entry("a", 3), entry("b", 3)), List.of(entry("b", 4), entry("a", 4)))) {
                transfers.add(inBackground(() -> {
                    commit(own -> outbox.addAll(own, transfer).getOrThrow());
                    return true;
                }));
                awaitBlockedTransactions(transfers.size());
            }
            connection.commit();
        }

        for (Future<Boolean> transfer : transfers) {
            transfer.get();
        }
        awaitBacklog(8, 0);
    }

    @Test
    void oneCallAddsInTheOrderOfItsListOrAddsNothing() throws Exception {
        commit(connection -> {
            assertThat(error(outbox.addAll(connection, List.of(entry("a", 9), entry("a", 0))))
                            .issues())
                    .map(ValidationError.Issue::path)
                    .containsExactly("[1].number");
            assertThat(outbox.addAll(connection, List.of()).getOrThrow()).isEmpty();
            assertThat(outbox.addAll(connection, List.of(entry("b", 1), entry("a", 1), entry("b", 2)))
                            .getOrThrow())
                    .containsExactly("b1", "a1", "b2");
            outbox.addAll(connection, List.of(Bank.entry(Bank.POSTED, "c", 1)), Bank.Entry::account)
                    .getOrThrow();
        });

        assertThat(column("SELECT message_id FROM amqp_outbox ORDER BY id")).containsExactly("b1", "a1", "b2", "c1");
        assertThat(keys()).containsExactly("b", "a", "b", "c");
    }

    @Test
    void scheduledMessagesJoinTheirKeyInTheOrderOfTheirTimes(TestBroker broker) throws Exception {
        post(Bank.POSTED, "a", 1, 1);
        Instant tomorrow = Instant.now().plusSeconds(86_400);
        commit(connection -> {
            outbox.add(connection, entry("a", 60).at(tomorrow.plusSeconds(1))).getOrThrow();
            for (int number = 2; number < 60; number++) {
                outbox.add(connection, entry("a", number).at(tomorrow)).getOrThrow();
            }
        });
        execute("UPDATE amqp_outbox_scheduled SET due_at = due_at - INTERVAL '2' DAY");

        assertThat(dispatchWithTwo(broker)).isEqualTo(ids("a", 1, 60));
    }

    @Test
    void oneWhoseTimeIsPastOvertakesNoEarlierScheduledMessageOfItsKey(TestBroker broker) throws Exception {
        commit(connection ->
                outbox.add(connection, entry("a", 1).delay(ofMillis(1))).getOrThrow());
        awaitBacklog(1, 0);

        commit(connection -> {
            outbox.add(connection, entry("a", 2).at(Instant.now())).getOrThrow();
            outbox.add(connection, entry("b", 1).at(Instant.now())).getOrThrow();
        });

        assertThat(column("SELECT message_id FROM amqp_outbox")).containsExactly("b1");
        assertThat(dispatchWithTwo(broker)).containsSubsequence("a1", "a2");
    }

    @Test
    void aScheduledMessageThatIsLockedHoldsBackOnlyTheLaterOnesOfItsKey() throws Exception {
        commit(connection -> {
            for (Outgoing<?> message : List.of(entry("a", 1), entry("a", 2), entry("a", 3), entry("b", 1))) {
                outbox.add(connection, message.delay(ofMillis(1))).getOrThrow();
            }
        });
        awaitBacklog(4, 0);

        try (Connection cancelling = begin()) {
            assertThat(outbox.cancel(cancelling, ENTRY, "a2").getOrThrow()).isTrue();
            Transaction.run(database, sql -> ScheduledRows.moveDue(sql, 10));
            cancelling.rollback();
        }
        Transaction.run(database, sql -> ScheduledRows.moveDue(sql, 10));

        assertThat(column("SELECT message_id FROM amqp_outbox ORDER BY id")).containsExactly("a1", "b1", "a2", "a3");
    }

    /** A scheduled message takes no lock on its key, so its row can show up ahead of one that is parked by then. */
    @Test
    void aRowAheadOfAParkedOneTakesNoLaterRowsWithIt() throws Exception {
        post(Bank.POSTED, "a", 1, 3);
        post(Bank.POSTED, "b", 1, 2);
        execute("UPDATE amqp_outbox SET status = 'parked' WHERE id = 2");

        assertThat(
                        Transaction.run(
                                        database,
                                        sql -> sql.dialect().pendingRows().runs(sql, List.of("a", "b"), 5))
                                .stream()
                                .map(row -> row.key()))
                .containsExactly("b", "b");
    }

    private List<String> dispatchWithTwo(TestBroker broker) {
        for (int i = 0; i < 2; i++) {
            Client client = broker.client(Bank.CONTRACT);
            start(eager(client).batchSize(8));
        }
        awaitBacklog(0, 0);
        return arrived(broker).stream().distinct().toList();
    }

    private List<String> keys() throws Exception {
        execute("UPDATE amqp_outbox SET status = 'parked'");
        return outbox.parked(100).getOrThrow().stream()
                .map(row -> row.orderingKey().orElseThrow())
                .toList();
    }

    private static Outgoing<Bank.Entry> entry(String account, int number) {
        return Bank.entry(ENTRY, account, number);
    }
}
