package io.github.amqpcontract.codec;

import io.github.amqpcontract.ValidationError.Issue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over one payload: where it is, and what it has found. A path becomes text only for an issue. */
final class PayloadValidator {
    static final String REQUIRED = "is required";
    static final int MAX_ISSUES = 100;

    private final int maxNesting;
    private final List<Issue> issues = new ArrayList<>(0);
    private int depth;

    /** For each level: a property, a map's key, or null where {@link #indexes} holds the place. */
    private @Nullable Object[] steps = new Object[4];

    private int[] indexes = new int[4];

    private PayloadValidator(int maxNesting) {
        this.maxNesting = maxNesting;
    }

    static void check(ValueShape shape, Object payload, int maxNesting) throws InvalidPayloadException {
        PayloadValidator validator = new PayloadValidator(maxNesting);
        shape.check(payload, validator);
        if (!validator.issues.isEmpty()) {
            throw new InvalidPayloadException(validator.issues);
        }
    }

    void enter() throws InvalidPayloadException {
        if (depth == maxNesting) {
            throw new InvalidPayloadException("", tooDeep(maxNesting) + ", or contains itself");
        }
        if (depth == steps.length) {
            steps = Arrays.copyOf(steps, depth * 2);
            indexes = Arrays.copyOf(indexes, depth * 2);
        }
        depth++;
    }

    void leave() {
        depth--;
    }

    void at(@Nullable Object propertyOrKey) {
        steps[depth - 1] = propertyOrKey == null ? "null" : propertyOrKey;
    }

    void atIndex(int index) {
        steps[depth - 1] = null;
        indexes[depth - 1] = index;
    }

    void visit(ValueShape shape, @Nullable Object value, boolean nullable) throws InvalidPayloadException {
        if (value != null) {
            shape.check(value, this);
        } else if (!nullable) {
            report(shape instanceof ValueShape.Maybe ? "must not be null; use an empty Optional" : REQUIRED);
        }
    }

    /** Whether the value is of the type; reports it if not. */
    boolean expect(Class<?> type, Object value) throws InvalidPayloadException {
        if (type.isInstance(value)) {
            return true;
        }
        wrongClass(type, value);
        return false;
    }

    void wrongClass(Class<?> type, Object value) throws InvalidPayloadException {
        report(wrongClassMessage(type, value));
    }

    static String wrongClassMessage(Class<?> type, Object value) {
        return "must be a " + type.getTypeName() + ", but is a "
                + value.getClass().getTypeName();
    }

    void report(String message) throws InvalidPayloadException {
        report("", message);
    }

    void report(String below, String message) throws InvalidPayloadException {
        if (issues.size() == MAX_ISSUES) {
            issues.add(Issue.of("", "there are more issues than these " + MAX_ISSUES));
            throw new InvalidPayloadException(issues);
        }
        String path = "";
        for (int i = 0; i < depth; i++) {
            Object step = steps[i];
            if (step instanceof ObjectProperty property) {
                path = join(path, property.path());
            } else {
                path += step == null ? "[" + indexes[i] + "]" : key(step);
            }
        }
        issues.add(Issue.of(join(path, below), message));
    }

    static String key(@Nullable Object key) {
        return "[" + JsonIssues.shorten(String.valueOf(key), 60) + "]";
    }

    static String join(String path, String step) {
        return path.isEmpty() || step.isEmpty() || step.startsWith("[") ? path + step : path + "." + step;
    }

    static String tooDeep(int maxNesting) {
        return "the payload is nested deeper than the limit of " + maxNesting + " levels (Limits.maxNesting)";
    }
}
