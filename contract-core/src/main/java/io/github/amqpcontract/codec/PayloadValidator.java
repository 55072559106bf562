package io.github.amqpcontract.codec;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.constraint.DeclaredConstraints;
import io.github.amqpcontract.codec.constraint.HibernateValidation.Violation;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.model.CompiledCheck;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TimeUnits;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueLimits;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.reflect.Array;
import java.time.Instant;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass over one payload. An issue gets its path on the way out, so that a valid payload pays nothing for paths. */
final class PayloadValidator {
    static final int MAX_ISSUES = 100;

    private static final int MAX_KEY = StreamReadConstraints.DEFAULT_MAX_NAME_LEN;

    private static final TypeUse ANY_JSON =
            new TypeUse(TypeFactory.unknownType(), new ValueShape.FreeForm(Object.class), true, null);

    private final int maxNesting;
    private final boolean writing;
    private List<Issue> issues = List.of();
    private int found;
    private int depth;

    private PayloadValidator(int maxNesting, boolean writing) {
        this.maxNesting = maxNesting;
        this.writing = writing;
    }

    static void check(ValueShape shape, Object payload, int maxNesting, boolean writing)
            throws InvalidPayloadException {
        PayloadValidator validator = new PayloadValidator(maxNesting, writing);
        validator.check(shape, payload);
        if (validator.found > MAX_ISSUES) {
            validator.issues.set(MAX_ISSUES, Issue.of("", "there are more issues than these " + MAX_ISSUES));
        }
        if (validator.found > 0) {
            throw new InvalidPayloadException(validator.issues);
        }
    }

    private void visit(TypeUse use, @Nullable Object value) throws InvalidPayloadException {
        if (value != null) {
            check(use.shape(), value);
        } else if (!use.nullable()) {
            report(
                    use.shape() instanceof ValueShape.Maybe
                            ? "must not be null; use an empty Optional"
                            : IssueText.REQUIRED);
        }
    }

    private void check(ValueShape shape, Object value) throws InvalidPayloadException {
        if (found > MAX_ISSUES) {
            return;
        }
        if (shape instanceof ValueShape.Leaf leaf) {
            leaf(leaf, value);
        } else if (shape instanceof ObjectShape object) {
            object(object, value);
        } else if (shape instanceof ValueShape.Maybe maybe) {
            if (value instanceof Optional<?> optional && optional.isPresent()) {
                check(maybe.content().shape(), optional.get());
            } else if (value instanceof OptionalDouble optional && optional.isPresent()) {
                check(maybe.content().shape(), optional.getAsDouble());
            }
        } else if (shape instanceof ValueShape.Many many) {
            many(many, value);
        } else if (shape instanceof ValueShape.Table table) {
            table(table, value);
        } else if (shape instanceof ValueShape.Union union) {
            union(union, value);
        } else if (shape instanceof ValueShape.FreeForm free && expect(free.type(), value)) {
            freeForm(value);
        }
    }

    private void leaf(ValueShape.Leaf leaf, Object value) {
        if (!expect(leaf.type(), value)) {
            return;
        }
        report(ValueLimits.problem(value));
        if (writing && leaf.unitByMagnitude()) {
            Instant time = Instant.from((TemporalAccessor) value);
            if (!TimeUnits.isPlausibleSecond(time.getEpochSecond())
                    || TimeUnits.looksLikeSeconds(time.toEpochMilli())) {
                report(
                        "would be written in milliseconds, but not read as such. Add without = READ_DATE_TIMESTAMPS_AS_NANOSECONDS to its @JsonFormat");
            }
        }
    }

    private void many(ValueShape.Many many, Object value) throws InvalidPayloadException {
        if (!expect(many.type(), value)) {
            return;
        }
        if (writing
                && value instanceof Set<?> set
                && ValueLimits.canCrowd(many.element().type().getRawClass())
                && ValueLimits.isCrowded(set)) {
            report(ValueLimits.CROWDED);
        }
        enter();
        if (many.type().isArray()) {
            for (int i = 0, length = Array.getLength(value); i < length; i++) {
                element(many.element(), value instanceof Object[] items ? items[i] : Array.get(value, i), i);
            }
        } else {
            int index = 0;
            for (Object item : (Iterable<?>) value) {
                element(many.element(), item, index++);
            }
        }
        depth--;
    }

    private void element(TypeUse use, @Nullable Object item, int index) throws InvalidPayloadException {
        int before = found;
        visit(use, item);
        if (found > before) {
            under("[" + index + "]", before);
        }
    }

    private void table(ValueShape.Table table, Object value) throws InvalidPayloadException {
        if (!expect(Map.class, value)) {
            return;
        }
        enter();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            int before = found;
            if (isKey(entry.getKey())) {
                check(table.key().shape(), entry.getKey());
            }
            visit(table.content(), entry.getValue());
            if (found > before) {
                under(IssueText.key(entry.getKey()), before);
            }
        }
        depth--;
    }

    private void union(ValueShape.Union union, Object value) throws InvalidPayloadException {
        ValueShape.Case member =
                union.cases().get(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
        if (member != null) {
            check(member.content().shape(), value);
        } else if (!union.open() || !union.type().isInstance(value)) {
            report("must be a case of " + union.type().getTypeName() + ", but is a "
                    + value.getClass().getTypeName());
        }
    }

    /** Only what JSON has a type for comes back as it was. */
    private void freeForm(@Nullable Object value) throws InvalidPayloadException {
        if (found > MAX_ISSUES) {
            return;
        }
        if (value instanceof Map<?, ?> || value instanceof ObjectNode) {
            enter();
            for (Map.Entry<?, ?> entry :
                    value instanceof ObjectNode tree ? tree.properties() : ((Map<?, ?>) value).entrySet()) {
                int before = found;
                if (isKey(entry.getKey())) {
                    report(entry.getKey() instanceof String key ? ValueLimits.problem(key) : "the key must be text");
                }
                freeForm(entry.getValue());
                if (found > before) {
                    under(IssueText.key(entry.getKey()), before);
                }
            }
            depth--;
        } else if (value instanceof Collection<?> || value instanceof ArrayNode) {
            enter();
            int index = 0;
            for (Object item : (Iterable<?>) value) {
                element(ANY_JSON, item, index++);
            }
            depth--;
        } else if (value instanceof JsonNode tree) {
            freeForm(tree.isNumber() ? tree.numberValue() : tree.textValue());
        } else if (value instanceof String
                || (value != null
                        && JavaTypes.isJdk(value.getClass())
                        && (value instanceof Number || value instanceof Boolean))) {
            report(ValueLimits.problem(value));
        } else if (value != null) {
            report("must be text, a number, a boolean, null, a list or a map, but is a "
                    + value.getClass().getTypeName());
        }
    }

    private void object(ObjectShape shape, Object value) throws InvalidPayloadException {
        DeclaredConstraints constraints = shape.constraints();
        if (constraints == null) {
            expect(shape.rawClass(), value);
            return;
        }
        if (value.getClass() != shape.rawClass()) {
            report(IssueText.wrongClass(shape.rawClass(), value));
            return;
        }
        CompiledCheck quick = shape.compiledCheck();
        boolean passes = quick.passes(value, maxNesting - depth);
        if (!passes || !quick.rest().isEmpty()) {
            List<Violation> violations =
                    passes || quick.meetsConstraints(value) ? List.of() : constraints.violations(value);
            properties(shape, passes ? quick.rest() : shape.properties(), value, violations);
        }
    }

    private void properties(ObjectShape shape, List<ObjectProperty> open, Object value, List<Violation> violations)
            throws InvalidPayloadException {
        if (!shape.isFlat()) {
            enter();
        }
        for (ObjectProperty property : open) {
            int before = found;
            Object content = property.get(value);
            for (Violation violation : violations) {
                if (property.isCalled(violation.property())) {
                    report(violation.below(), violation.message());
                }
            }
            visit(property.value(), content);
            if (found > before && !shape.isFlat()) {
                under(property.path(), before);
            }
        }
        if (!shape.isFlat()) {
            depth--;
        }
        for (Violation violation : violations) {
            if (shape.properties().stream().noneMatch(property -> property.isCalled(violation.property()))) {
                report(IssueText.join(violation.property(), violation.below()), violation.message());
            }
        }
    }

    private void enter() throws InvalidPayloadException {
        if (depth == maxNesting) {
            throw new InvalidPayloadException("", IssueText.tooDeep(maxNesting) + ", or contains itself");
        }
        depth++;
    }

    /** Whether JSON can have this key; reports it if not. */
    private boolean isKey(@Nullable Object key) {
        boolean tooLong = key instanceof String text && text.length() > MAX_KEY;
        report(
                key == null
                        ? "the key must not be null"
                        : tooLong ? "the key must have at most " + MAX_KEY + " characters" : null);
        return key != null && !tooLong;
    }

    /** Puts a step before the path of each issue that was found after this many. */
    private void under(String parent, int before) {
        issues.subList(before, found)
                .replaceAll(issue -> Issue.of(IssueText.join(/* path= */ parent, issue.path()), issue.message()));
    }

    /** Whether the value is of the type; reports it if not. */
    private boolean expect(Class<?> type, Object value) {
        if (!type.isInstance(value)) {
            report(IssueText.wrongClass(type, value));
        }
        return type.isInstance(value);
    }

    private void report(@Nullable String message) {
        if (message != null) {
            report("", message);
        }
    }

    private void report(String below, String message) {
        if (found == 0) {
            issues = new ArrayList<>();
        }
        if (found <= MAX_ISSUES) {
            issues.add(Issue.of(below, message));
            found++;
        }
    }
}
