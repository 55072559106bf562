package io.github.amqpcontract.jdbc.outbox;

import java.util.ArrayList;
import java.util.List;

/** The rows chosen for one claim, within a number and a size. The last one may go past the size. */
final class Batch {
    private final List<Candidate> rows = new ArrayList<>();
    private final int maxRows;
    private long bytesLeft;

    Batch(int maxRows, long maxBytes) {
        this.maxRows = maxRows;
        this.bytesLeft = maxBytes;
    }

    int room() {
        return bytesLeft > 0 ? maxRows - rows.size() : 0;
    }

    void add(Candidate row) {
        rows.add(row);
        bytesLeft -= row.bytes();
    }

    List<Candidate> rows() {
        return rows;
    }
}
