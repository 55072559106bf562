package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns what Jackson, a constructor or an accessor threw into a path and a short sentence. */
public final class JsonIssues {
    private JsonIssues() {}

    public static ValidationError reading(Throwable thrown) {
        return ValidationError.of(issues(thrown, true));
    }

    public static ValidationError writing(Throwable thrown) {
        return ValidationError.of(issues(thrown, false));
    }

    /** For what a format's own function threw. */
    public static ValidationError ofFormat(Throwable thrown, String what) {
        IssueText.rethrowOutOfMemory(thrown);
        return thrown instanceof InvalidPayloadException invalid
                ? ValidationError.of(invalid.issues)
                : ValidationError.of("", what + ": " + IssueText.describe(thrown));
    }

    private static List<Issue> issues(Throwable thrown, boolean reading) {
        IssueText.rethrowOutOfMemory(thrown);
        String path = thrown instanceof JsonMappingException mapping ? path(mapping) : "";
        if (thrown instanceof InvalidPayloadException refusal) {
            // Of a body that outgrew its limit, the place where it did so says nothing.
            return path.isEmpty() || !reading || refusal.wholeBody
                    ? refusal.issues
                    : refusal.issues.stream()
                            .map(issue -> Issue.of(IssueText.join(path, issue.path()), issue.message()))
                            .toList();
        }
        Throwable cause = thrown.getClass() == JsonMappingException.class && thrown.getCause() != null
                ? thrown.getCause()
                : thrown;
        if (cause instanceof StackOverflowError) {
            return List.of(Issue.of("", "the payload is too deep or too long for this thread's stack"));
        }
        String message = reading ? explain(cause) : "cannot be written: " + IssueText.describe(cause);
        boolean needsSubject = path.isEmpty() && !message.startsWith("the ");
        return List.of(Issue.of(path, needsSubject ? "the body " + message : message));
    }

    public static String explain(Throwable cause) {
        if (cause instanceof JsonEOFException) {
            return "the body is not valid JSON: it ends too soon";
        }
        if (cause instanceof JsonParseException syntax) {
            JsonLocation at = syntax.getLocation();
            return "the body is not valid JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()) + ": "
                    + IssueText.describe(cause);
        }
        if (cause instanceof InputCoercionException range) {
            return expected(range.getTargetType());
        }
        if (cause instanceof InvalidTypeIdException unknown) {
            String union = unknown.getBaseType().getRawClass().getSimpleName();
            return unknown.getTypeId() == null
                    ? "must be an object that names its case of " + union
                    : "names " + IssueText.quote(unknown.getTypeId()) + ", which is no case of " + union;
        }
        if (cause instanceof ValueInstantiationException refused && refused.getCause() != null) {
            return refusedBy(refused.getType().getRawClass(), refused.getCause());
        }
        if (cause instanceof InvalidNullException) {
            return IssueText.REQUIRED;
        }
        if (cause instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
            return expected(mismatch.getTargetType());
        }
        return "cannot be read: " + IssueText.describe(cause);
    }

    public static String refusedBy(Class<?> type, Throwable thrown) {
        return "was refused by the constructor of " + type.getSimpleName() + ": " + IssueText.describe(thrown);
    }

    public static String expected(Class<?> type) {
        Class<?> boxed = JavaTypes.boxed(type);
        return "must be "
                + switch (JavaTypes.isJdk(boxed) || boxed.isArray() ? boxed.getSimpleName() : "") {
                    case "String" -> "text";
                    case "Character" -> "one character";
                    case "Boolean" -> "true or false";
                    case "Byte" -> "a whole number from -128 to 127";
                    case "Short" -> "a whole number from -32768 to 32767";
                    case "Integer", "OptionalInt" -> "a whole number that fits an int";
                    case "Long", "OptionalLong" -> "a whole number that fits a long";
                    case "BigInteger" -> "a whole number";
                    case "Float", "Double", "BigDecimal", "OptionalDouble" -> "a number";
                    case "byte[]" -> "Base64 text";
                    case "UUID" -> "a UUID of 36 characters";
                    case "Instant", "OffsetDateTime", "ZonedDateTime", "Date", "Calendar", "Timestamp" ->
                        "ISO-8601 text with an offset, such as 2030-01-31T09:30:00Z";
                    case "LocalDate" -> "ISO-8601 text such as 2030-01-31";
                    case "LocalDateTime" -> "ISO-8601 text without an offset, such as 2030-01-31T09:30:00";
                    case "Duration" -> "ISO-8601 text such as PT1M30S";
                    default -> kind(boxed);
                };
    }

    private static String kind(Class<?> type) {
        if (type.isArray() || Collection.class.isAssignableFrom(type)) {
            return "an array";
        }
        if (Map.class.isAssignableFrom(type)) {
            return "an object";
        }
        return (type.isEnum() ? "the name of a constant of " : "a valid ") + type.getSimpleName();
    }

    private static String path(JsonMappingException thrown) {
        String path = "";
        for (JsonMappingException.Reference step : thrown.getPath()) {
            path = IssueText.join(path, step(step.getFrom(), step.getFieldName(), step.getIndex()));
        }
        return path;
    }

    private static String step(@Nullable Object from, @Nullable String name, int index) {
        if (name == null) {
            return index < 0 ? "" : "[" + index + "]";
        }
        boolean map = from instanceof Map || (from instanceof Class<?> type && Map.class.isAssignableFrom(type));
        return map ? IssueText.key(name) : IssueText.shorten(name, 60);
    }
}
