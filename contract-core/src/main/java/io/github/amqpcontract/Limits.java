package io.github.amqpcontract;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How large and how deep a message may be. Past a limit, a publish is an Err and a delivery is dead-lettered.
 * Immutable.
 */
public final class Limits {
    private static final Limits DEFAULTS = new Limits(16 << 20, 64, 64 << 10);

    private final int maxBodyBytes;
    private final int maxNesting;
    private final int maxHeaderBytes;

    private Limits(int maxBodyBytes, int maxNesting, int maxHeaderBytes) {
        this.maxBodyBytes = maxBodyBytes;
        this.maxNesting = maxNesting;
        this.maxHeaderBytes = maxHeaderBytes;
    }

    /** A body of 16 MiB, 64 levels of nesting and 64 KiB of headers. */
    public static Limits defaults() {
        return DEFAULTS;
    }

    /** The largest body, before compression and after inflating. At most 512 MiB, as in RabbitMQ. */
    public Limits maxBodyBytes(int bytes) {
        return new Limits(bytes, maxNesting, maxHeaderBytes);
    }

    public int maxBodyBytes() {
        return maxBodyBytes;
    }

    /** The deepest nesting of JSON objects and arrays. At most 1,000. */
    public Limits maxNesting(int levels) {
        return new Limits(maxBodyBytes, levels, maxHeaderBytes);
    }

    public int maxNesting() {
        return maxNesting;
    }

    /**
     * The encoded size of all headers together. At most 112 KiB: they must fit one 128 KiB frame along with what
     * retries and the broker add.
     */
    public Limits maxHeaderBytes(int bytes) {
        return new Limits(maxBodyBytes, maxNesting, bytes);
    }

    public int maxHeaderBytes() {
        return maxHeaderBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Limits that
                && maxBodyBytes == that.maxBodyBytes
                && maxNesting == that.maxNesting
                && maxHeaderBytes == that.maxHeaderBytes;
    }

    @Override
    public int hashCode() {
        return Objects.hash(maxBodyBytes, maxNesting, maxHeaderBytes);
    }

    @Override
    public String toString() {
        return "Limits[body " + maxBodyBytes + " bytes, nesting " + maxNesting + ", headers " + maxHeaderBytes
                + " bytes]";
    }
}
