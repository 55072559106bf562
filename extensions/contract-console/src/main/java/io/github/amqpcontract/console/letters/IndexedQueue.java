package io.github.amqpcontract.console.letters;

import org.jspecify.annotations.Nullable;

/** How far the console has read one dead-letter queue. All its state is guarded by its monitor. */
public final class IndexedQueue {
    /**
     * The state at one moment.
     *
     * @param unread how many letters have come since it was read
     * @param unlisted how many were read and found no room in the index
     */
    public record ReadingView(
            String name,
            boolean wasRead,
            boolean busy,
            long done,
            long total,
            long unread,
            long unlisted,
            @Nullable String problem) {}

    private final String name;
    private boolean wasRead;
    private boolean waiting;
    private boolean reading;
    private long done;
    private long total;
    private long known;
    private long unlisted;
    private long readAtNanos = System.nanoTime();
    private @Nullable String problem;

    IndexedQueue(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public synchronized boolean wasRead() {
        return wasRead;
    }

    /** How many letters it held after it was last read. */
    public synchronized long known() {
        return known;
    }

    public synchronized boolean mayHoldLetters() {
        return known > 0 || problem != null;
    }

    /** A depth from before the last pass says nothing. */
    public synchronized long unread(long depth, long askedAtNanos) {
        return reading || askedAtNanos - readAtNanos < 0 ? 0 : Math.max(0, depth - known);
    }

    public synchronized ReadingView view(long unread) {
        return new ReadingView(name, wasRead, waiting || reading, done, total, unread, unlisted, problem);
    }

    synchronized boolean isBeingRead() {
        return reading;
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

    synchronized void ended(long listed, long unlisted, @Nullable String problem) {
        this.reading = false;
        this.known = listed + unlisted;
        this.unlisted = unlisted;
        this.problem = problem;
        this.readAtNanos = System.nanoTime();
    }
}
