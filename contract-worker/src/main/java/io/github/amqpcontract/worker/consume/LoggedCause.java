package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.handle.Thrown;

/** Stands in for an exception in the log. Its text often quotes the message, which must not be able to forge log lines. */
final class LoggedCause extends Throwable {
    private static final long serialVersionUID = 1;
    private static final int DEEPEST = 16;

    private LoggedCause(Throwable original, int depth) {
        super(
                Text.printable(Text.cut(Thrown.describe(original), 4_096)),
                original.getCause() == null || depth == DEEPEST
                        ? null
                        : new LoggedCause(original.getCause(), depth + 1));
        setStackTrace(original.getStackTrace());
    }

    /** The exception itself, unless it or a cause has control characters. */
    static Throwable of(Throwable original) {
        boolean plain = Thrown.chain(original)
                .map(cause -> String.valueOf(cause.getMessage()))
                .allMatch(text -> Text.printable(text).equals(text));
        return plain ? original : new LoggedCause(original, 0);
    }
}
