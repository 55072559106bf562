package io.github.amqpcontract.sensitive;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Stands in for an exception whose text cannot be shown as it is. It has the same frames, causes and suppressed exceptions,
 * and its text begins with the original's class.
 */
public final class ShownException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MOST = 100;

    private ShownException(Throwable original, UnaryOperator<String> change, Set<Throwable> seen) {
        super(change.apply(textOf(original)));
        setStackTrace(original.getStackTrace());
        Throwable cause = original.getCause();
        if (cause != null && seen.size() < MOST && seen.add(cause)) {
            initCause(new ShownException(cause, change, seen));
        }
        for (Throwable suppressed : original.getSuppressed()) {
            if (seen.size() < MOST && seen.add(suppressed)) {
                addSuppressed(new ShownException(suppressed, change, seen));
            }
        }
    }

    /** The exception itself, unless the change alters its text, or that of any exception within it. */
    public static Throwable of(Throwable original, UnaryOperator<String> change) {
        try {
            return isUnchanged(original, change) ? original : new ShownException(original, change, only(original));
        } catch (RuntimeException brokenMethod) {
            return new IllegalStateException(original.getClass().getName() + " cannot be printed");
        }
    }

    private static boolean isUnchanged(Throwable original, UnaryOperator<String> change) {
        Set<Throwable> seen = only(original);
        Deque<Throwable> left = new ArrayDeque<>(seen);
        while (!left.isEmpty() && seen.size() < MOST) {
            Throwable next = left.remove();
            // Some loggers print the one, and some the other.
            for (String text : List.of(textOf(next), String.valueOf(next.getMessage()))) {
                if (!change.apply(text).equals(text)) {
                    return false;
                }
            }
            if (next.getCause() != null && seen.add(next.getCause())) {
                left.add(next.getCause());
            }
            for (Throwable suppressed : next.getSuppressed()) {
                if (seen.add(suppressed)) {
                    left.add(suppressed);
                }
            }
        }
        return left.isEmpty();
    }

    private static Set<Throwable> only(Throwable first) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        seen.add(first);
        return seen;
    }

    private static String textOf(Throwable thrown) {
        return String.valueOf(thrown.toString());
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // the message already names the class that it stands for
    public String toString() {
        return String.valueOf(getMessage());
    }
}
