package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.MultipleOf;
import jakarta.validation.groups.Default;
import jakarta.validation.metadata.ConstraintDescriptor;
import jakarta.validation.metadata.ElementDescriptor;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.ConstraintComposition;
import org.jspecify.annotations.Nullable;

/**
 * Jakarta constraints as JSON Schema keywords. One that has no keyword is listed under {@code x-constraints}, where a
 * comparison still sees it.
 */
final class ConstraintKeywords {
    /** Syntax that JavaScript lacks or reads differently. */
    private static final Pattern JAVA_ONLY =
            Pattern.compile("\\\\(?![dDwWsbBtnrfu1-9^$\\\\.*+?()\\[\\]{}|/])|\\(\\?[^:=!<]|[*+?}]\\+|&&|\\[[^\\]]*\\[");

    private static final Set<String> NOT_OF_THE_RULE = Set.of("message", "groups", "payload");

    private final ObjectNode schema;
    private final String type;

    private ConstraintKeywords(ObjectNode schema) {
        this.schema = schema;
        this.type = schema.path("type").asText();
    }

    static void apply(List<ElementDescriptor> elements, ObjectNode schema) {
        // A Kotlin compiler may put one constraint on both a field and its parameter.
        Set<Annotation> applied = new HashSet<>();
        elements.stream()
                .flatMap(element -> checked(element.getConstraintDescriptors()))
                .filter(constraint -> applied.add(constraint.getAnnotation()))
                .forEach(new ConstraintKeywords(schema)::add);
    }

    /** Lists the rules about a whole object: on its class, or on a method that is not one of its members. */
    static void applyToWhole(List<ElementDescriptor> elements, ObjectNode schema) {
        elements.stream()
                .flatMap(element -> checked(element.getConstraintDescriptors()))
                .map(ConstraintKeywords::spell)
                .sorted()
                .forEach(rule -> schema.withArray(JsonSchemas.CONSTRAINTS).add(rule));
    }

    private static Stream<ConstraintDescriptor<?>> checked(Set<ConstraintDescriptor<?>> constraints) {
        return constraints.stream()
                .filter(constraint -> constraint.getGroups().contains(Default.class))
                .sorted(Comparator.comparing(ConstraintKeywords::spell));
    }

    private void add(ConstraintDescriptor<?> constraint) {
        Class<?> annotation = constraint.getAnnotation().annotationType();
        boolean standard = annotation.getPackageName().equals("jakarta.validation.constraints")
                || annotation.getPackageName().equals("org.hibernate.validator.constraints")
                || annotation == MultipleOf.class;
        if (standard && keywords(annotation.getSimpleName(), constraint.getAttributes())) {
            return;
        }
        boolean allOfItsParts = !constraint.getComposingConstraints().isEmpty()
                && !annotation.isAnnotationPresent(ConstraintComposition.class);
        if (allOfItsParts) {
            checked(constraint.getComposingConstraints()).forEach(this::add);
        }
        if (!allOfItsParts || !constraint.getConstraintValidatorClasses().isEmpty()) {
            schema.withArray(JsonSchemas.CONSTRAINTS).add(spell(constraint));
        }
    }

    /** False if keywords cannot say all of it. */
    private boolean keywords(String name, Map<String, Object> attributes) {
        Function<String, String> attribute = key -> String.valueOf(attributes.get(key));
        boolean inclusive = !attribute.apply("inclusive").equals("false");
        return switch (name) {
            case "NotNull" -> true;
            case "NotEmpty" -> size(1, Integer.MAX_VALUE);
            case "NotBlank" -> size(1, Integer.MAX_VALUE) && pattern(JsonSchemas.NOT_BLANK);
            case "Size", "Length" ->
                size(Integer.parseInt(attribute.apply("min")), Integer.parseInt(attribute.apply("max")));
            case "CodePointLength" -> {
                // It is listed as well, since the keywords alone stand for @Size, which counts an emoji twice.
                size(Integer.parseInt(attribute.apply("min")), Integer.parseInt(attribute.apply("max")));
                yield false;
            }
            case "MultipleOf" -> bound("multipleOf", attribute.apply("value"), 0);
            case "Min", "DecimalMin" -> bound(inclusive ? "minimum" : "exclusiveMinimum", attribute.apply("value"), 1);
            case "Max", "DecimalMax" -> bound(inclusive ? "maximum" : "exclusiveMaximum", attribute.apply("value"), -1);
            case "Range" -> bound("minimum", attribute.apply("min"), 1) && bound("maximum", attribute.apply("max"), -1);
            case "Positive" -> bound("exclusiveMinimum", "0", 1);
            case "PositiveOrZero" -> bound("minimum", "0", 1);
            case "Negative" -> bound("exclusiveMaximum", "0", -1);
            case "NegativeOrZero" -> bound("maximum", "0", -1);
            case "Pattern" ->
                attributes.get("flags") instanceof Object[] flags
                        && flags.length == 0
                        && !JAVA_ONLY.matcher(attribute.apply("regexp")).find()
                        && pattern("^(?:" + attribute.apply("regexp") + ")$");
            // Not the format "email": Java accepts more, the empty text for one.
            default -> false;
        };
    }

    @CanIgnoreReturnValue
    private boolean size(int min, int max) {
        String unit = switch (type) {
            case "array" -> "Items";
            case "object" -> "Properties";
            default -> isPlainText() ? "Length" : "";
        };
        if (unit.isEmpty()) {
            return false;
        }
        if (min > 0) {
            tighten("min" + unit, BigDecimal.valueOf(min), 1);
        }
        if (max < Integer.MAX_VALUE) {
            tighten("max" + unit, BigDecimal.valueOf(max), -1);
        }
        return true;
    }

    private boolean bound(String keyword, String value, int tighter) {
        boolean numeric = type.equals("integer") || type.equals("number");
        if (numeric) {
            tighten(keyword, new BigDecimal(value), tighter);
        }
        return numeric;
    }

    private void tighten(String keyword, BigDecimal value, int tighter) {
        if (!schema.has(keyword) || value.compareTo(schema.get(keyword).decimalValue()) == tighter) {
            schema.put(keyword, value);
        }
    }

    private boolean pattern(String pattern) {
        if (!isPlainText()) {
            return false;
        }
        if (schema.has("pattern")) {
            ArrayNode more = schema.withArray("allOf");
            more.addObject().set("pattern", schema.get("pattern"));
        }
        schema.put("pattern", pattern);
        return true;
    }

    private boolean isPlainText() {
        return type.equals("string") && !schema.has("format");
    }

    /** As it would be written in Java, with its attributes sorted and its defaults left out. */
    private static String spell(ConstraintDescriptor<?> constraint) {
        Class<?> annotation = constraint.getAnnotation().annotationType();
        String attributes = Stream.of(annotation.getDeclaredMethods())
                .filter(method -> !NOT_OF_THE_RULE.contains(method.getName())
                        && !Objects.deepEquals(
                                method.getDefaultValue(),
                                constraint.getAttributes().get(method.getName())))
                .map(method -> method.getName() + "="
                        + spell(constraint.getAttributes().get(method.getName())))
                .sorted()
                .collect(Collectors.joining(", "));
        return annotation.getSimpleName() + (attributes.isEmpty() ? "" : "(" + attributes + ")");
    }

    private static String spell(@Nullable Object value) {
        String bracketed = Arrays.deepToString(new Object[] {value});
        return bracketed.substring(1, bracketed.length() - 1);
    }
}
