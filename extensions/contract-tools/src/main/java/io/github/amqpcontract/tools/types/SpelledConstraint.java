package io.github.amqpcontract.tools.types;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.CodeBlock;
import jakarta.validation.Constraint;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a constraint as the export spells it, such as {@code Digits(fraction=2, integer=5)}. No value is copied into code as it is. */
final class SpelledConstraint {
    private static final Pattern SPELLING = Pattern.compile("(?s)([A-Z]\\w*)(?:\\((.*)\\))?");

    private SpelledConstraint() {}

    static Optional<AnnotationSpec> parse(String spelling) {
        Matcher parts = SPELLING.matcher(spelling);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Stream.of(
                        "jakarta.validation.constraints.",
                        "org.hibernate.validator.constraints.",
                        "org.hibernate.validator.constraints.time.")
                .flatMap(home -> constraint(home + parts.group(1)).stream())
                .findFirst()
                .flatMap(type -> withAttributes(type, Objects.toString(parts.group(2), "")));
    }

    private static Optional<Class<?>> constraint(String name) {
        try {
            return Optional.<Class<?>>of(Class.forName(name, false, SpelledConstraint.class.getClassLoader()))
                    // These two run their text as code.
                    .filter(type -> type.isAnnotationPresent(Constraint.class)
                            && !type.getSimpleName().endsWith("ScriptAssert"));
        } catch (ClassNotFoundException | NoClassDefFoundError unknown) {
            return Optional.empty();
        }
    }

    private static Optional<AnnotationSpec> withAttributes(Class<?> type, String attributes) {
        Map<String, Method> unset =
                Stream.of(type.getDeclaredMethods()).collect(Collectors.toMap(Method::getName, method -> method));
        AnnotationSpec.Builder annotation = AnnotationSpec.builder(type);
        String[] pairs = attributes.isEmpty()
                ? new String[0]
                : attributes.split(", (?=(?:" + String.join("|", unset.keySet()) + ")=)", -1);
        for (String pair : pairs) {
            String[] nameAndValue = pair.split("=", 2);
            Method attribute = unset.remove(nameAndValue[0]);
            Optional<CodeBlock> value = attribute == null || nameAndValue.length < 2
                    ? Optional.empty()
                    : value(attribute.getReturnType(), nameAndValue[1]);
            if (value.isEmpty()) {
                return Optional.empty();
            }
            annotation.addMember(nameAndValue[0], value.get());
        }
        return unset.values().stream().allMatch(attribute -> attribute.getDefaultValue() != null)
                ? Optional.of(annotation.build())
                : Optional.empty();
    }

    private static Optional<CodeBlock> value(Class<?> type, String text) {
        if (type == String.class) {
            return Optional.of(CodeBlock.of("$S", text));
        }
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(constant -> ((Enum<?>) constant).name())
                    .filter(text::equals)
                    .findFirst()
                    .map(name -> CodeBlock.of("$T.$L", type, name));
        }
        if (type.isArray() && text.matches("(?s)\\[.+]")) {
            List<Optional<CodeBlock>> items = Stream.of(
                            text.substring(1, text.length() - 1).split(", ", -1))
                    .map(item -> value(type.getComponentType(), item))
                    .toList();
            return items.stream().allMatch(Optional::isPresent)
                    ? Optional.of(items.stream().map(Optional::orElseThrow).collect(CodeBlock.joining(", ", "{", "}")))
                    : Optional.empty();
        }
        boolean plain = (type == boolean.class && text.matches("true|false"))
                || (type == int.class
                        && text.matches("0|-?[1-9]\\d{0,9}")
                        && new BigInteger(text).bitLength() < Integer.SIZE)
                || (type == long.class
                        && text.matches("0|-?[1-9]\\d{0,18}")
                        && new BigInteger(text).bitLength() < Long.SIZE);
        return plain ? Optional.of(CodeBlock.of("$L", type == long.class ? text + "L" : text)) : Optional.empty();
    }
}
