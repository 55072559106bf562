package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Adding and inspecting, which need no broker. */
class OutboxWritingTest extends DatabaseTest {
    @Test
    void aRowSharesTheFateOfTheCallersWrites() throws Exception {
        try (Connection connection = begin()) {
            write(connection, "rolled back");
            outbox.add(connection, Bank.entry(Bank.POSTED, "a", 1)).getOrThrow();
            assertThat(outbox.backlog().getOrThrow().pending()).isZero();
            connection.rollback();

            write(connection, "committed");
            assertThat(outbox.add(connection, Bank.entry(Bank.POSTED, "a", 2)).getOrThrow())
                    .isEqualTo("a2");
            connection.commit();
        }

        assertThat(effects()).containsExactly("committed");
        assertThat(column("SELECT message_id FROM amqp_outbox")).containsExactly("a2");
    }

    @Test
    void refusesAConnectionInAutoCommit() throws Exception {
        try (Connection connection = database.getConnection()) {
            assertThat(defect(outbox.add(connection, Bank.POSTED, new Bank.Entry("a", 1))))
                    .hasMessageContaining("auto-commit");
        }
        awaitBacklog(0, 0);
    }

    @Test
    void anInvalidMessageWritesNothingAndLeavesTheTransactionUsable() throws Exception {
        Outgoing<Bank.Entry> valid = Bank.entry(Bank.POSTED, "a", 1);
        Encoded unsendable = Encoded.builder("bank", "posted")
                .header("id", UUID.randomUUID())
                .build();
        commit(connection -> {
            List<Result<String, ValidationError>> refused = List.of(
                    outbox.add(connection, Bank.POSTED, new Bank.Entry("a", 0)),
                    outbox.add(connection, unsendable),
                    outbox.headers(() -> Map.of("CC", "x")).add(connection, valid),
                    outbox.add(connection, valid, ""),
                    outbox.add(connection, valid, null),
                    outbox.add(connection, valid, "k".repeat(256)),
                    outbox.add(connection, valid, "\ud800"));

            assertThat(refused)
                    .map(result -> error(result).issues().get(0).path())
                    .containsExactly(
                            "number",
                            "headers.id",
                            "headers.CC",
                            "orderingKey",
                            "orderingKey",
                            "orderingKey",
                            "orderingKey");
            assertThat(error(outbox.limits(Limits.defaults().maxBodyBytes(5)).add(connection, valid))
                            .toString())
                    .contains("maxBodyBytes");
            write(connection, "still usable");
        });

        awaitBacklog(0, 0);
        assertThat(effects()).containsExactly("still usable");
    }

    @Test
    void misuseIsADefectAndNeverAThrow() throws Exception {
        Outgoing<Bank.Entry> valid = Bank.entry(Bank.POSTED, "a", 1);
        Outbox failingHook = outbox.headers(() -> {
            throw new IllegalStateException("no context");
        });
        commit(connection -> assertThat(List.<Result<?, ?>>of(
                        outbox.add(null, valid),
                        outbox.add(connection, (Encoded) null),
                        outbox.headers(null).add(connection, valid),
                        failingHook.add(connection, valid),
                        outbox.prune(ofSeconds(-1)),
                        Outbox.of(null).backlog()))
                .allMatch(Result::isDefect));
        awaitBacklog(0, 0);
    }

    @Test
    void writersOfOneKeyTakeTurnsSoItsIdsRiseInCommitOrder() throws Exception {
        for (int round = 0; round < 2; round++) { // The key's lock row is new, and then it is not.
            try (Connection first = begin()) {
                outbox.add(first, Bank.entry(Bank.POSTED, "a", 3 * round + 1), "a")
                        .getOrThrow();
                int last = 3 * round + 3;
                Future<?> second = inBackground(() -> {
                    post(Bank.POSTED, "a", last, last);
                    return true;
                });
                awaitBlockedTransaction();
                post(Bank.POSTED, "other", round + 1, round + 1);
                outbox.prune(Duration.ZERO).getOrThrow();
                outbox.add(first, Bank.entry(Bank.POSTED, "a", 3 * round + 2), "a")
                        .getOrThrow();
                first.commit();
                second.get();
            }
        }

        assertThat(column("SELECT message_id FROM amqp_outbox WHERE ordering_key = 'a' ORDER BY id"))
                .isEqualTo(ids("a", 1, 6));
    }

    @Test
    void reportsItsBacklogAndOldestRow() throws Exception {
        assertThat(outbox.backlog().getOrThrow().oldest()).isEmpty();
        String hostile = "'); DROP TABLE effect; --\0\\0\n";
        post(Bank.POSTED, hostile, 1, 3);
        execute("UPDATE amqp_outbox SET created_at = created_at - INTERVAL '1' HOUR");

        Backlog backlog = outbox.backlog().getOrThrow();

        assertThat(backlog.pending()).isEqualTo(3);
        OutboxRow oldest = backlog.oldest().orElseThrow();
        assertThat(oldest.messageId()).isEqualTo(hostile + 1);
        assertThat(oldest.orderingKey()).contains(hostile);
        assertThat(oldest.age()).isBetween(ofMinutes(60), ofMinutes(70));
        assertThat(Duration.between(oldest.addedAt(), Instant.now())).isBetween(ofMinutes(59), ofMinutes(70));
        assertThat(backlog.toString()).doesNotContain("\0", "\n");
        assertThat(effects()).isEmpty();
    }

    @Test
    void onlyAParkedRowCanBeReleasedOrDiscarded() throws Exception {
        post(Bank.POSTED, "a", 1, 1);
        long id = outbox.backlog().getOrThrow().oldest().orElseThrow().id();

        assertThat(outbox.release(id).getOrThrow()).isFalse();
        assertThat(outbox.discard(id).getOrThrow()).isFalse();
        awaitBacklog(1, 0);
    }

    @Test
    void prunesOnlyWhatWasSentLongEnoughAgo() throws Exception {
        post(Bank.POSTED, "a", 1, 2103);
        String sent = "UPDATE amqp_outbox SET status = 'sent', sent_at = " + engine.now();
        execute(sent + " - INTERVAL '2' HOUR WHERE id <= 2100");
        execute(sent + " WHERE id = 2101");
        execute("UPDATE amqp_outbox SET status = 'parked' WHERE id = 2102");

        assertThat(outbox.prune(Duration.ofDays(36_500)).getOrThrow()).isZero();
        assertThat(outbox.prune(Duration.ofHours(1)).getOrThrow()).isEqualTo(2100);

        assertThat(column("SELECT message_id FROM amqp_outbox ORDER BY id")).isEqualTo(ids("a", 2101, 2103));
        assertThat(column("SELECT ordering_key FROM amqp_outbox_key")).isEmpty();
    }

    @Test
    void aDispatcherListsEveryBadOption() {
        ContractError error = error(outbox.dispatcher(null)
                .batchSize(0)
                .lease(null)
                .backoff(ofSeconds(2), ofSeconds(1))
                .keepSent(ofSeconds(-1))
                .start());

        assertThat(error.problems())
                .map(ContractError.Problem::field)
                .containsExactly("client", "batchSize", "lease", "backoff.max", "keepSent");
    }
}
