package io.github.amqpcontract.jdbc.outbox;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows that go out one after the other: the first unsent ones of a key, or a single row with no key. The lease on the
 * first covers all, as no dispatcher starts anywhere else. Belongs to the dispatcher's thread.
 */
final class RowSequence {
    final List<ClaimedRow> rows;
    final long bytes;
    int confirmed;

    /** The ids of those among the confirmed rows that were not published, because their time was up. */
    final Set<Long> expired = new HashSet<>();

    /** Why the row after the confirmed ones did not go out. */
    @Nullable
    RowFailure failure;

    boolean triedAlone;

    RowSequence(List<ClaimedRow> rows, long bytes) {
        this.rows = rows;
        this.bytes = bytes;
    }

    long leasedId() {
        return rows.get(0).id();
    }

    ClaimedRow current() {
        return rows.get(confirmed);
    }
}
