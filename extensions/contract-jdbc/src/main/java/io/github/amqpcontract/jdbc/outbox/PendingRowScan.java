package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.jdbc.sql.CandidateRow;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;

/**
 * Chooses what a dispatcher tries to claim next. Keys take turns with each other, and with the rows that have no key.
 * Its positions are only places to go on from: it keeps returning to the start, so it finds a row that commits late.
 * Belongs to the dispatcher's thread.
 */
final class PendingRowScan {
    /** Starting again means walking index entries that await the vacuum, so a long drain does it only this often. */
    private static final long REWIND_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Finding and leasing a key costs more than a row, so keys with a backlog are taken fewer at a time, and deeper. */
    private static final int DEEP_RUN = 5;

    /** While keys have no backlog, one claim in this many leaves room to find out whether that has changed. */
    private static final int PROBE_EVERY = 16;

    private final LongPredicate held;
    private boolean keysFirst;
    private long afterId;
    private long rewoundAt = System.nanoTime();
    private String afterKey = OrderingKeys.NONE;

    /** Where this pass over the keys ends, or ever greater new keys could keep it from returning to the start. */
    private String lastKey = OrderingKeys.NONE;

    private boolean foundInPass;
    private int shallowClaims;

    /** {@code held} knows the rows that this dispatcher is busy with, even if their lease has run out. */
    PendingRowScan(LongPredicate held) {
        this.held = held;
    }

    /** Fills the batch, and says whether looking again at once might find more. */
    boolean fill(SqlSession sql, ClaimBatch batch) throws SQLException {
        keysFirst = !keysFirst;
        boolean more = keysFirst ? keyed(sql, batch) : unkeyed(sql, batch);
        if (batch.room() == 0) {
            return true;
        }
        more |= keysFirst ? unkeyed(sql, batch) : keyed(sql, batch);
        return more;
    }

    /** Hears how many rows a claim found behind the first of each key. */
    void claimed(int keys, int followers) {
        if (keys > 0) {
            shallowClaims = followers >= keys ? 0 : (shallowClaims + 1) % PROBE_EVERY;
        }
    }

    private boolean unkeyed(SqlSession sql, ClaimBatch batch) throws SQLException {
        if (System.nanoTime() - rewoundAt > REWIND_NANOS) {
            rewind();
        }
        int wanted = batch.room();
        List<CandidateRow> rows = sql.dialect().pendingRows().unkeyed(sql, afterId, wanted);
        for (CandidateRow row : rows) {
            if (batch.room() == 0) {
                return true;
            }
            afterId = row.id();
            if (!held.test(row.id())) {
                batch.add(row);
            }
        }
        if (rows.size() < wanted) {
            rewind();
        }
        return rows.size() == wanted;
    }

    private void rewind() {
        afterId = 0;
        rewoundAt = System.nanoTime();
    }

    private boolean keyed(SqlSession sql, ClaimBatch batch) throws SQLException {
        boolean startsPass = afterKey.equals(OrderingKeys.NONE);
        int wanted = shallowClaims == 0 ? (batch.room() + DEEP_RUN - 1) / DEEP_RUN : batch.room();
        List<CandidateRow> heads = sql.dialect().pendingRows().heads(sql, afterKey, wanted);
        boolean endsPass = heads.size() < wanted;
        for (CandidateRow head : heads) {
            if (batch.room() == 0) {
                endsPass = false;
                break;
            }
            afterKey = head.key();
            if (head.ready() && !held.test(head.id())) {
                batch.add(head);
                foundInPass = true;
            }
        }
        if (endsPass || (!startsPass && sql.dialect().compareKeys(afterKey, lastKey) >= 0)) {
            boolean more = foundInPass && !startsPass;
            afterKey = OrderingKeys.NONE;
            foundInPass = false;
            return more;
        }
        if (startsPass) {
            lastKey = sql.dialect().pendingRows().lastKey(sql);
        }
        return true;
    }
}
