package io.github.amqpcontract.worker.settle;

/**
 * Decides when a message is taken for one that kills workers. The broker's count cannot tell a crash from a restart, so the
 * evidence is notes of tries that never ended. The count only says which messages to watch, unless no notes can be kept.
 *
 * @param countsReturns false for a classic queue, which says only whether a message has come back
 */
public record CrashPolicy(DeliveryLimit limit, boolean countsReturns) {
    static final int MOST_CRASHES = 10;

    /** With no notes, the first in line is blamed after this many returns. */
    static final int MOST_RETURNS = 20;

    private static final int RETURNS_OF_A_BLIND_SUSPECT = 5;

    /** One return is an ordinary restart, unless the queue counts no further or its limit is near. */
    public boolean watches(int unexplainedReturns) {
        return unexplainedReturns >= (countsReturns && !limit.isRising(1) ? 2 : 1);
    }

    /**
     * Each crash also brings the messages that wait behind a killer nearer to the limit. So under a low limit a killer may
     * use only half of what is left, and the next one half of the rest.
     */
    public Caution withNotes(CrashTally tally, int returns) {
        int left = limit.left(returns);
        if (tally.alone() && tally.crashes() >= Math.min(MOST_CRASHES, left)) {
            return Caution.CONDEMNED;
        }
        if (tally.crashes() >= 2 || left <= tally.crashes() + 2) {
            return Caution.ALONE;
        }
        return tally.crashes() == 1 ? Caution.SUSPECT : Caution.NOTED;
    }

    public Caution withoutNotes(int unexplainedReturns) {
        return unexplainedReturns >= Math.max(1, Math.min(RETURNS_OF_A_BLIND_SUSPECT, limit.returns() / 4))
                ? Caution.BLIND
                : Caution.NONE;
    }

    /** A tenth of a low limit is left for those behind it. */
    public boolean blamesFirstInLine(int unexplainedReturns) {
        int beforeTheLimit = limit.returns() - Math.max(1, limit.returns() / 10);
        return unexplainedReturns >= Math.max(1, Math.min(MOST_RETURNS, beforeTheLimit));
    }
}
