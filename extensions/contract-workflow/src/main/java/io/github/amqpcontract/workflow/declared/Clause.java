package io.github.amqpcontract.workflow.declared;

import io.github.amqpcontract.Source;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One call in a workflow's declaration. What its kind does not take is null. */
public record Clause(
        Kind kind,
        @Nullable Class<?> state,
        @Nullable Source<?> source,
        @Nullable Body body) {
    /** The user's function, without its types. */
    public interface Body {
        @Nullable
        Object apply(@Nullable Object state, @Nullable Object message);
    }

    /** Each method, with how many of a state, a source and a function it takes. */
    public enum Kind {
        KEY("key", 2),
        START("start", 2),
        ON("on", 3),
        ON_TIMEOUT("onTimeout", 2),
        WITHOUT_TIMEOUT("withoutTimeout", 1),
        IGNORE("ignore", 2),
        IGNORE_UNKNOWN("ignoreUnknown", 1);

        private final String method;
        private final int arguments;

        Kind(String method, int arguments) {
            this.method = method;
            this.arguments = arguments;
        }
    }

    /** What a source is called in reasons and diagrams. */
    public static String nameOf(Source<?> source) {
        Class<?> type = source.schema().type();
        return type == null ? source.toString() : type.getSimpleName();
    }

    public @Nullable Object apply(@Nullable Object current, @Nullable Object message) {
        return Objects.requireNonNull(body).apply(current, message);
    }

    /** False if it was given a null. */
    boolean isComplete() {
        return (state == null ? 0 : 1) + (source == null ? 0 : 1) + (body == null ? 0 : 1) == kind.arguments;
    }

    /** Whether it is declared for this state, or for an interface of it. */
    boolean covers(Class<?> type) {
        return state != null && state.isAssignableFrom(type);
    }

    /** Much as the call was written. */
    @Override
    public String toString() {
        StringJoiner call = new StringJoiner(", ", kind.method + "(", ")");
        if (state != null) {
            call.add(state.getSimpleName());
        }
        if (source != null) {
            call.add(nameOf(source));
        }
        return call.toString();
    }
}
