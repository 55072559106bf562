package io.github.amqpcontract.worker.settle;

import java.util.Arrays;

/**
 * One channel's finished deliveries whose acks have not been sent. On a busy queue an ack waits up to 10 ms, so that one
 * frame can cover several messages. Times are in nanoseconds.
 */
public final class PendingAcks {
    private static final long LINGER = 10_000_000;

    /** This many acks within the linger are worth one frame, however large the prefetch is. */
    private static final int LONGEST_LAP = 16;

    private long[] tags = new long[8];
    private int count;
    private final int batch;
    private long oldestAt;

    // A lap is this channel's share of a batch's worth of acks, however they were sent.
    private final int lap;
    private int inLap;
    private long lapAt = -LINGER;
    private long busyUntil;

    /** Half of the prefetch may wait, so that the broker can always send the other half. */
    public PendingAcks(int prefetch, int partitions) {
        batch = Math.max(1, prefetch / 2);
        lap = Math.max(1, Math.min(batch / partitions, LONGEST_LAP));
    }

    public void add(long tag, long now) {
        if (count == tags.length) {
            tags = Arrays.copyOf(tags, 2 * count);
        }
        if (count == 0) {
            oldestAt = now;
        }
        tags[count++] = tag;
        if (++inLap >= lap) {
            busyUntil = now - lapAt < LINGER ? now + LINGER : now;
            lapAt = now;
            inLap = 0;
        }
    }

    public boolean isEmpty() {
        return count == 0;
    }

    /** When they must be sent at the latest. */
    public long dueAt() {
        return count >= batch ? oldestAt : oldestAt + LINGER;
    }

    /** Whether laps have been ending quickly, and the broker needs no ack to send the rest of this one. */
    public boolean expectsMore(int unfinished, long now) {
        return now < busyUntil && count + unfinished <= batch;
    }

    /** Takes them all. An ack for many never reaches the oldest delivery that is unfinished. */
    public SettleCommand.Ack take(long oldestUnfinished) {
        long[] taken = Arrays.copyOf(tags, count);
        count = 0;
        Arrays.sort(taken);
        int covered = 0;
        while (covered < taken.length && taken[covered] < oldestUnfinished) {
            covered++;
        }
        return new SettleCommand.Ack(taken, covered);
    }
}
