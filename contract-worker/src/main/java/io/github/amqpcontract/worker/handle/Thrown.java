package io.github.amqpcontract.worker.handle;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at what users' code threw or returned, which may itself be broken. */
public final class Thrown {
    private static final int DEEPEST_CAUSE = 16;
    private static final int DEEPEST_ROOT = 100;

    private Thrown() {}

    /** An object's own words, even if its {@code toString} throws. */
    public static String describe(@Nullable Object thing) {
        try {
            return String.valueOf(thing);
        } catch (Throwable broken) {
            return Objects.requireNonNull(thing).getClass().getName();
        }
    }

    /** The exception and its causes. */
    public static Stream<Throwable> chain(@Nullable Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(DEEPEST_CAUSE);
    }

    /** The innermost cause. A chain can be a loop, so it is cut. */
    public static Throwable rootOf(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_ROOT)
                .reduce(thrown, (outer, inner) -> inner);
    }

    /** The JVM also throws this when it cannot make a thread. */
    static boolean isOutOfMemory(@Nullable Throwable thrown) {
        return chain(thrown).anyMatch(OutOfMemoryError.class::isInstance);
    }
}
