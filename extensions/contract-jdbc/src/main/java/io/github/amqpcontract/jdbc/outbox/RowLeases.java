package io.github.amqpcontract.jdbc.outbox;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.jdbc.sql.CandidateRow;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.jdbc.sql.ValueList;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One dispatcher's transactions: claiming rows, keeping them and giving them up. Each is short, and none spans a
 * publish. A lease only saves repeats. Order does not depend on it, because whoever holds a sequence publishes a row only
 * after the one before is confirmed. Belongs to the dispatcher's thread.
 */
final class RowLeases {
    private static final Logger LOG = LoggerFactory.getLogger("io.github.amqpcontract.jdbc.OutboxDispatcher");
    private static final Duration SILENT_DATABASE = Duration.ofSeconds(60);
    private static final int LONGEST_SEQUENCE = 50;

    /** A late report of a failure may not undo what another dispatcher has done since. */
    private static final String UNLESS_OVERTAKEN =
            " WHERE id = ? AND due_at IS NOT NULL AND (holder IS NULL OR holder = ?)";

    /** What was claimed, and whether looking again at once might find more. */
    record Claim(List<RowSequence> sequences, boolean more) {
        static final Claim NOTHING = new Claim(List.of(), false);
    }

    private final DataSource source;
    private final DispatcherSettings settings;
    private final PendingRowScan scan;
    private final long holder = new SecureRandom().nextLong();

    RowLeases(DataSource source, DispatcherSettings settings, PendingRowScan scan) {
        this.source = source;
        this.settings = settings;
        this.scan = scan;
    }

    Claim claim(ClaimBatch batch) throws SQLException {
        try (Transaction transaction = begin()) {
            SqlSession sql = transaction.sql();
            boolean more = scan.fill(sql, batch);
            if (batch.rows().isEmpty()) {
                return new Claim(List.of(), more);
            }
            List<CandidateRow> heads = lease(sql, batch.rows());
            // Bodies are read after the commit: a frozen reader would hold up the server, which then cannot time it
            // out.
            transaction.commit();
            sql.dialect().beginDispatcherTransaction(sql, settings.lease());
            return new Claim(load(sql, extend(sql, heads, batch)), more);
        }
    }

    /** Marks what was confirmed, and records why the next row of a sequence was not. */
    void settle(List<RowSequence> sequences) throws SQLException {
        List<Long> sent = new ArrayList<>();
        List<Long> expired = new ArrayList<>();
        List<Object[]> delayed = new ArrayList<>();
        List<Object[]> parked = new ArrayList<>();
        List<Runnable> reports = new ArrayList<>();
        for (RowSequence sequence : sequences) {
            sequence.rows.subList(0, sequence.confirmed).forEach(row -> sent.add(row.id()));
            expired.addAll(sequence.expired);
            RowFailure failure = sequence.failure;
            if (failure == null) {
                continue;
            }
            ClaimedRow row = sequence.current();
            boolean refused = failure.blame() == RowFailure.Blame.MESSAGE;
            int refusals = row.refusals() + (refused ? 1 : 0);
            if (refused && refusals >= settings.parkAfter()) {
                parked.add(new Object[] {refusals, failure.reason(), row.id(), holder});
                reports.add(() ->
                        LOG.warn("Parked outbox row {} after {} refusals: {}", row.id(), refusals, failure.reason()));
            } else {
                delayed.add(new Object[] {
                    settings.delayAfter(row.failures() + 1), refusals, failure.reason(), row.id(), holder
                });
                reports.add(() -> LOG.debug("Outbox row {} will be tried again: {}", row.id(), failure.reason()));
            }
        }
        String failed = ", holder = NULL, failures = failures + 1, refusals = ?, last_error = ?" + UNLESS_OVERTAKEN;
        run(sql -> {
            for (ValueList ids : sql.ids(expired)) {
                sql.update(
                        "UPDATE " + OutboxStatements.byId(sql)
                                + " SET last_error = 'it expired in the outbox' WHERE id " + ids.test()
                                + " AND sent_at IS NULL",
                        ids);
            }
            for (ValueList ids : sql.ids(sent)) {
                sql.update(
                        "UPDATE " + OutboxStatements.byId(sql) + " SET status = 'sent', sent_at = "
                                + sql.dialect().now() + ", due_at = NULL, holder = NULL WHERE id " + ids.test()
                                + " AND sent_at IS NULL",
                        ids);
            }
            sql.updateEach("UPDATE amqp_outbox SET due_at = " + sql.dialect().fromNow() + failed, delayed);
            sql.updateEach("UPDATE amqp_outbox SET status = 'parked', due_at = NULL" + failed, parked);
            return true;
        });
        reports.forEach(Runnable::run);
        if (!expired.isEmpty()) {
            LOG.warn(
                    "{} messages expired in the outbox and are not sent, such as row {}",
                    expired.size(),
                    expired.get(0));
        }
    }

    /** Makes the leases that are still ours end this long from now. */
    void endIn(Duration time, Collection<Long> ids) throws SQLException {
        run(sql -> {
            for (ValueList some : sql.ids(ids)) {
                sql.update(setDue(sql) + " WHERE id " + some.test() + " AND holder = ?", time, some, holder);
            }
            return true;
        });
    }

    /** Brings a batch of scheduled rows that are due into the outbox, and gives their number. */
    int moveDue() throws SQLException {
        try (Transaction transaction = begin()) {
            int moved = ScheduledRows.moveDue(transaction.sql(), settings.batchSize());
            if (moved > 0) {
                transaction.commit();
            }
            return moved;
        }
    }

    /** Says whether there is more to prune. */
    boolean prune() throws SQLException {
        return run(sql -> OutboxStatements.prune(sql, settings.keepSent())).more();
    }

    private List<CandidateRow> lease(SqlSession sql, List<CandidateRow> wanted) throws SQLException {
        Set<Long> free = new HashSet<>();
        for (ValueList ids : sql.ids(wanted.stream().map(CandidateRow::id).toList())) {
            free.addAll(sql.numbers(
                    "SELECT id FROM " + OutboxStatements.byId(sql) + " WHERE id " + ids.test() + " AND due_at <= "
                            + sql.dialect().now() + " FOR UPDATE SKIP LOCKED",
                    ids));
        }
        for (ValueList ids : sql.ids(free)) {
            sql.update(setDue(sql) + ", holder = ? WHERE id " + ids.test(), settings.lease(), holder, ids);
        }
        return wanted.stream().filter(row -> free.contains(row.id())).toList();
    }

    private static String setDue(SqlSession sql) {
        return "UPDATE " + OutboxStatements.byId(sql) + " SET due_at = "
                + sql.dialect().fromNow();
    }

    /** Shares the batch's spare room among its keys, so that a busy key does not need a claim for every row. */
    private List<List<CandidateRow>> extend(SqlSession sql, List<CandidateRow> heads, ClaimBatch batch)
            throws SQLException {
        List<String> keys = heads.stream()
                .filter(CandidateRow::hasKey)
                .map(CandidateRow::key)
                .toList();
        int rowsEach = keys.isEmpty() ? 1 : Math.min(1 + batch.room() / keys.size(), LONGEST_SEQUENCE);
        Map<String, List<CandidateRow>> byKey = rowsEach == 1
                ? Map.of()
                : sql.dialect().pendingRows().runs(sql, keys, rowsEach).stream()
                        .sorted(Comparator.comparingLong(CandidateRow::id))
                        .collect(Collectors.groupingBy(CandidateRow::key));
        List<List<CandidateRow>> sequences = new ArrayList<>();
        int before = batch.rows().size();
        for (CandidateRow head : heads) {
            List<CandidateRow> sequence = new ArrayList<>(List.of(head));
            List<CandidateRow> found = byKey.getOrDefault(head.key(), sequence);
            // If our row is no longer the first, another dispatcher has moved on and may have parked one in between.
            for (int i = 1; found.get(0).id() == head.id() && i < found.size() && batch.room() > 0; i++) {
                sequence.add(found.get(i));
                batch.add(found.get(i));
            }
            sequences.add(sequence);
        }
        scan.claimed(keys.size(), batch.rows().size() - before);
        return sequences;
    }

    private List<RowSequence> load(SqlSession sql, List<List<CandidateRow>> chosen) throws SQLException {
        List<Long> ids =
                chosen.stream().flatMap(List::stream).map(CandidateRow::id).toList();
        Map<Long, ClaimedRow> rows = new HashMap<>();
        for (ValueList some : sql.ids(ids)) {
            String query = "SELECT " + ClaimedRow.columns(sql.dialect()) + " FROM " + OutboxStatements.byId(sql)
                    + " WHERE id " + some.test() + " AND due_at IS NOT NULL";
            sql.query(query, row -> ClaimedRow.read(sql.dialect(), row, settings.defaultExpiration()), some)
                    .forEach(row -> rows.put(row.id(), row));
        }
        List<RowSequence> sequences = new ArrayList<>();
        for (List<CandidateRow> sequence : chosen) {
            List<ClaimedRow> pending = sequence.stream()
                    .map(row -> rows.get(row.id()))
                    .takeWhile(Objects::nonNull)
                    .toList();
            if (!pending.isEmpty()) {
                sequences.add(new RowSequence(
                        pending,
                        sequence.stream().mapToLong(CandidateRow::bytes).sum()));
            }
        }
        return sequences;
    }

    @CanIgnoreReturnValue
    private <T> T run(Transaction.Work<T> work) throws SQLException {
        try (Transaction transaction = begin()) {
            T result = work.run(transaction.sql());
            transaction.finish();
            return result;
        }
    }

    private Transaction begin() throws SQLException {
        Transaction transaction = Transaction.begin(source);
        try {
            transaction.networkTimeout(SILENT_DATABASE);
            SqlSession sql = transaction.sql();
            transaction.onClose(sql.dialect().beginDispatcherSession(sql, settings.lease()));
            sql.dialect().beginDispatcherTransaction(sql, settings.lease());
            return transaction;
        } catch (SQLException | RuntimeException failure) {
            transaction.close();
            throw failure;
        }
    }
}
