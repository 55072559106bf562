package io.github.amqpcontract.tools.diff;

import com.google.errorprone.annotations.Immutable;

/**
 * What a comparison says about one place in a message.
 *
 * @param path empty for the message as a whole
 */
@Immutable
public record Verdict(boolean breaking, String kind, String path, String description) {
    /** The kind of a field that the reader would take, but can do without. */
    public static final String UNSENT = "field-unsent";

    static final String READERS_FIRST = "readers-first";

    /** The place, after the name of its message. */
    public String where(String message) {
        return path.isEmpty() ? message : message + " " + path;
    }
}
