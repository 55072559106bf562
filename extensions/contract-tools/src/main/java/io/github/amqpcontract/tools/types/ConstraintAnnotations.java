package io.github.amqpcontract.tools.types;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import io.github.amqpcontract.MultipleOf;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the keywords of one schema into constraints, and names those that have none. Used once. */
final class ConstraintAnnotations {
    private static final String JAKARTA = "jakarta.validation.constraints";
    private static final String HIBERNATE = "org.hibernate.validator.constraints";
    private static final String UNCHECKED = "that rule is not checked";
    private static final String ANYTHING = "[\\s\\S]*";

    private static final List<String> WITHOUT_COUNTERPART = List.of(
            "not",
            "if",
            "patternProperties",
            "dependencies",
            "dependentRequired",
            "dependentSchemas",
            "contains",
            "$dynamicRef",
            "$recursiveRef");

    private final ResolvedSchema schema;
    private final ValueType type;
    private final Remarks remarks;
    private final boolean exported;
    private final List<AnnotationSpec> found = new ArrayList<>();

    private ConstraintAnnotations(ResolvedSchema schema, ValueType type, boolean exported, Remarks remarks) {
        this.exported = exported;
        this.schema = schema;
        this.type = type;
        this.remarks = remarks;
    }

    /** @param exported whether the library wrote the schema, so that its lengths and patterns are meant as Java means them */
    static ValueType apply(ResolvedSchema schema, ValueType type, boolean exported, Remarks remarks) {
        ConstraintAnnotations rules = new ConstraintAnnotations(schema, type, exported, remarks);
        refuseTheRest(schema, remarks);
        if (type.is(String.class)) {
            rules.text();
        } else if (type.is(List.class)) {
            rules.size("Items", false);
            if (schema.all("uniqueItems").anyMatch(flag -> flag.json().asBoolean())) {
                rules.found.add(AnnotationSpec.builder(ClassName.get(HIBERNATE, "UniqueElements"))
                        .build());
            }
        } else if (type.is(Map.class)) {
            rules.size("Properties", false);
        } else if (type.is(boolean.class) && schema.values().size() == 1) {
            rules.found.add(named(schema.values().get(0).asBoolean() ? "AssertTrue" : "AssertFalse")
                    .build());
        } else if (type.is(
                byte.class,
                short.class,
                int.class,
                long.class,
                float.class,
                double.class,
                BigInteger.class,
                BigDecimal.class)) {
            rules.bound("minimum", "exclusiveMinimum", "Min", "Positive", 1);
            rules.bound("maximum", "exclusiveMaximum", "Max", "Negative", -1);
            rules.multiple();
        } else if (type.is(Object.class)) {
            Stream.of(
                            "minimum",
                            "maximum",
                            "exclusiveMinimum",
                            "exclusiveMaximum",
                            "multipleOf",
                            "minLength",
                            "maxLength",
                            "pattern",
                            "minItems",
                            "maxItems")
                    .flatMap(schema::all)
                    .forEach(rule ->
                            remarks.inexpressible(rule, "is a rule for a value that has no one type.", UNCHECKED));
        }
        if (type.defined() == null) {
            schema.all(JsonSchemas.CONSTRAINTS)
                    .flatMap(list -> list.children().stream())
                    .forEach(rules::spelled);
        }
        return type.constrained(List.copyOf(rules.found));
    }

    static void refuseTheRest(ResolvedSchema schema, Remarks remarks) {
        WITHOUT_COUNTERPART.stream()
                .flatMap(schema::all)
                .forEach(rule ->
                        remarks.inexpressible(rule, "has no counterpart in Java's types and constraints.", UNCHECKED));
    }

    /** The rules about a record as a whole. */
    static void refuseOnRecord(ResolvedSchema schema, Remarks remarks) {
        refuseTheRest(schema, remarks);
        Stream.concat(
                        Stream.of("minProperties", "maxProperties", "propertyNames")
                                .flatMap(schema::all),
                        schema.all(JsonSchemas.CONSTRAINTS).flatMap(list -> list.children().stream()))
                .forEach(rule ->
                        remarks.inexpressible(rule, "is a rule about a whole record, which takes code.", UNCHECKED));
    }

    private void text() {
        List<DocumentNode> patterns = schema.all("pattern").toList();
        boolean notBlank = patterns.stream().anyMatch(ConstraintAnnotations::isNotBlank);
        if (notBlank) {
            found.add(named("NotBlank").build());
        }
        if (JsonNodes.values(schema.json(JsonSchemas.CONSTRAINTS))
                .noneMatch(rule -> rule.asText().startsWith("CodePointLength("))) {
            size("Length", notBlank);
        }
        patterns.stream().filter(pattern -> !isNotBlank(pattern)).forEach(this::pattern);
        if (schema.text("format").equals("email")) {
            found.add(named("Email").build());
        }
    }

    private static boolean isNotBlank(DocumentNode pattern) {
        return pattern.json().asText().equals(JsonSchemas.NOT_BLANK);
    }

    private void pattern(DocumentNode node) {
        String given = node.text().orElse("");
        boolean anchored = isAnchored(given);
        String pattern = exported ? given : EcmaPatterns.toJava(given, anchored);
        if (!compiles(pattern)) {
            remarks.inexpressible(node, "is not a regular expression that Java can read.", UNCHECKED);
            return;
        }
        // JSON Schema looks for a match anywhere, and @Pattern matches the whole text.
        String inner = pattern.replaceFirst("(?s)^\\^\\(\\?:(.*)\\)\\$$", "$1");
        String whole = anchored && !inner.equals(pattern) && compiles(inner)
                ? inner
                : anchored ? pattern : ANYTHING + "(?:" + pattern + ")" + ANYTHING;
        found.add(named("Pattern").addMember("regexp", "$S", whole).build());
    }

    private static boolean compiles(String pattern) {
        try {
            return Pattern.compile(pattern).pattern().equals(pattern);
        } catch (PatternSyntaxException foreign) {
            return false;
        }
    }

    private static boolean isAnchored(String pattern) {
        String plain = pattern.replaceAll("(?s)\\\\.", "x").replaceAll("\\[[^\\]]*]", "x");
        int depth = 0;
        for (int i = 0; i < plain.length(); i++) {
            char next = plain.charAt(i);
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            if (next == '|' && depth == 0) {
                return false;
            }
        }
        return plain.startsWith("^") && plain.endsWith("$");
    }

    private void size(String unit, boolean notEmpty) {
        int min = counts("min" + unit).max().orElse(0);
        int max = counts("max" + unit).min().orElse(Integer.MAX_VALUE);
        if (min > max) {
            throw schema.place().unreadable("allows no value: its min" + unit + " is above its max" + unit + ".");
        }
        if (min == 1 && max == Integer.MAX_VALUE && !notEmpty) {
            found.add(named("NotEmpty").build());
            return;
        }
        // JSON Schema counts code points, and @Size counts an emoji twice.
        AnnotationSpec.Builder size = unit.equals("Length") && !exported
                ? AnnotationSpec.builder(ClassName.get(HIBERNATE, "CodePointLength"))
                : named("Size");
        if (min > (notEmpty ? 1 : 0)) {
            size.addMember("min", "$L", min);
        }
        if (max < Integer.MAX_VALUE) {
            size.addMember("max", "$L", max);
        }
        if (!size.build().members().isEmpty()) {
            found.add(size.build());
        }
    }

    private IntStream counts(String keyword) {
        return schema.all(keyword)
                .mapToInt(count -> number(count)
                        .max(BigDecimal.ZERO)
                        .min(BigDecimal.valueOf(Integer.MAX_VALUE))
                        .intValue());
    }

    private void bound(String keyword, String exclusiveKeyword, String name, String sign, int direction) {
        Comparator<BigDecimal> tightness = direction > 0 ? Comparator.naturalOrder() : Comparator.reverseOrder();
        Optional<BigDecimal> inclusive =
                schema.all(keyword).map(ConstraintAnnotations::number).max(tightness);
        // Before draft 6, the exclusive keyword was a flag on the other.
        Optional<BigDecimal> exclusive = schema.all(exclusiveKeyword)
                .flatMap(bound -> bound.json().isBoolean()
                        ? inclusive.filter(unused -> bound.json().asBoolean()).stream()
                        : Stream.of(number(bound)))
                .max(tightness)
                .filter(bound -> inclusive.isEmpty() || tightness.compare(bound, inclusive.get()) >= 0);
        exclusive.or(() -> inclusive).ifPresent(bound -> {
            boolean whole = bound.stripTrailingZeros().scale() <= 0
                    && bound.toBigInteger().bitLength() < Long.SIZE;
            if (bound.signum() == 0) {
                found.add(named(sign + (exclusive.isPresent() ? "" : "OrZero")).build());
            } else if (whole && exclusive.isEmpty() && !type.is(float.class, double.class)) {
                found.add(named(name)
                        .addMember(
                                "value",
                                "$L",
                                bound.toBigInteger() + (bound.toBigInteger().bitLength() < Integer.SIZE ? "" : "L"))
                        .build());
            } else {
                AnnotationSpec.Builder decimal =
                        named("Decimal" + name).addMember("value", "$S", bound.toPlainString());
                found.add((exclusive.isPresent() ? decimal.addMember("inclusive", "false") : decimal).build());
            }
        });
    }

    private void multiple() {
        List<DocumentNode> steps = schema.all("multipleOf").toList();
        for (DocumentNode node : steps) {
            BigDecimal step = number(node).stripTrailingZeros();
            if (step.signum() <= 0) {
                throw node.unreadable("must be above zero.");
            }
            if (node.equals(steps.get(0))) {
                found.add(AnnotationSpec.builder(MultipleOf.class)
                        .addMember("value", "$S", step.toPlainString())
                        .build());
            } else if (number(steps.get(0)).remainder(step).signum() != 0) {
                remarks.inexpressible(node, "is a second step for one number.", UNCHECKED);
            }
        }
    }

    private static BigDecimal number(DocumentNode node) {
        if (!node.json().isNumber() || !Double.isFinite(node.json().doubleValue())) {
            throw node.unreadable("must be a number that a double can hold.");
        }
        return node.json().decimalValue();
    }

    private void spelled(DocumentNode rule) {
        SpelledConstraint.parse(rule.text().orElse(""))
                .ifPresentOrElse(
                        found::add,
                        () -> remarks.inexpressible(
                                rule, "is not a constraint of Jakarta Validation or Hibernate Validator.", UNCHECKED));
    }

    private static AnnotationSpec.Builder named(String constraint) {
        return AnnotationSpec.builder(ClassName.get(JAKARTA, constraint));
    }
}
