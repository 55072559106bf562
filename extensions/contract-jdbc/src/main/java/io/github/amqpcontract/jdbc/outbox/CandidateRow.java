package io.github.amqpcontract.jdbc.outbox;

/**
 * A pending row, without its content.
 *
 * @param key its ordering key, as stored
 * @param ready whether it is due, and not behind a parked row
 */
record CandidateRow(long id, String key, long bytes, boolean ready) {
    boolean hasKey() {
        return !key.equals(OutboxStatements.NO_KEY);
    }
}
