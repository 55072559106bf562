package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.jdbc.sql.CandidateRow;
import java.util.ArrayList;
import java.util.List;

/** The rows chosen for one claim, within a number and a size. The last one may go past the size. */
final class ClaimBatch {
    private final List<CandidateRow> rows = new ArrayList<>();
    private final int maxRows;
    private long bytesLeft;

    ClaimBatch(int maxRows, long maxBytes) {
        this.maxRows = maxRows;
        this.bytesLeft = maxBytes;
    }

    int room() {
        return bytesLeft > 0 ? maxRows - rows.size() : 0;
    }

    void add(CandidateRow row) {
        rows.add(row);
        bytesLeft -= row.bytes();
    }

    List<CandidateRow> rows() {
        return rows;
    }
}
