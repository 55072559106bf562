package io.github.amqpcontract.console.letters;

import org.jspecify.annotations.Nullable;

/** How far the console has read one dead-letter queue, and what has happened to it since. Guarded by its monitor. */
public final class IndexedQueue {
    /**
     * The state at one moment.
     *
     * @param counted whether the broker says how many letters it holds now
     * @param unread how many letters have come since it was read, at least
     * @param left how many have gone since then, at least
     * @param unlisted how many were read and found no room in the index
     * @param needsConsent whether the problem is that reading it could lose letters
     */
    public record ReadingView(
            String name,
            boolean wasRead,
            boolean busy,
            long done,
            long total,
            @Nullable Long readAt,
            boolean counted,
            long unread,
            long left,
            long unlisted,
            @Nullable String problem,
            boolean needsConsent) {}

    /** Why a pass did not reach its end. */
    record PassProblem(String text, boolean needsConsent) {}

    private final String name;
    private boolean wasRead;
    private boolean waiting;
    private boolean reading;
    private boolean riskAccepted;
    private long done;
    private long total;
    private long known;
    private long unlisted;
    private long depth;
    private long unread;
    private long left;
    private long readAtNanos = System.nanoTime();
    private @Nullable Long readAt;
    private @Nullable PassProblem problem;

    IndexedQueue(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Whether it is worth a pass: one that was never read if it holds anything, and with {@code again} any other too. */
    public synchronized boolean isDue(boolean again) {
        return again ? depth > 0 || known > 0 || problem != null : !wasRead && depth > 0;
    }

    /** As last counted. */
    public synchronized long depth() {
        return depth;
    }

    /** Whether a pass has held letters since then, so that a count which was asked for then says nothing. */
    public synchronized boolean wasDisturbedSince(long nanos) {
        return reading || nanos - readAtNanos < 0;
    }

    /** Every fall is remembered, so that letters which come later do not hide that others went. */
    public synchronized void counted(long now, long askedAtNanos) {
        if (!wasDisturbedSince(askedAtNanos)) {
            depth = now;
            left = Math.max(left, known - now);
            unread = now - (known - left);
        }
    }

    public synchronized ReadingView view(boolean counted) {
        return new ReadingView(
                name,
                wasRead,
                waiting || reading,
                done,
                total,
                readAt,
                counted,
                unread,
                left,
                unlisted,
                problem == null ? null : problem.text,
                problem != null && problem.needsConsent);
    }

    synchronized void acceptRisk() {
        riskAccepted = true;
    }

    synchronized boolean isRiskAccepted() {
        return riskAccepted;
    }

    /** False if a pass is under way or about to be, so that two people's requests make one. */
    synchronized boolean requestReading() {
        if (waiting || reading) {
            return false;
        }
        waiting = true;
        wasRead = true;
        done = 0;
        total = 0;
        return true;
    }

    synchronized void started() {
        waiting = false;
        reading = true;
        done = 0;
        total = 0;
    }

    synchronized void progress(long done, long total) {
        this.done = done;
        this.total = total;
    }

    synchronized void ended(long listed, long unlisted, @Nullable PassProblem problem) {
        this.reading = false;
        this.known = listed + unlisted;
        this.unlisted = unlisted;
        this.problem = problem;
        this.readAtNanos = System.nanoTime();
        this.unread = 0;
        this.left = 0;
        if (problem == null) {
            readAt = System.currentTimeMillis();
            depth = known;
        }
    }
}
