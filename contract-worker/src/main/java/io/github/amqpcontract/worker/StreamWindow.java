package io.github.amqpcontract.worker;

/** What a {@link Worker.Builder#read read} of a stream's window came to. Immutable. */
public final class StreamWindow {
    private final long handled;
    private final long skipped;
    private final long end;

    StreamWindow(long handled, long skipped, long end) {
        this.handled = handled;
        this.skipped = skipped;
        this.end = end;
    }

    public long handled() {
        return handled;
    }

    /** The messages that match no source, that could not be decoded or that the handler rejected. Each is logged with its offset. */
    public long skipped() {
        return skipped;
    }

    /** The offset just past the window, where a later read can go on. */
    public long end() {
        return end;
    }

    @Override
    public String toString() {
        return handled + " handled and " + skipped + " skipped before offset " + end;
    }
}
