package io.github.amqpcontract.tools;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes the source of random message types, each with a method {@code sample(Random)} that makes a random valid value. */
final class TypeGenerator {
    /** A type as source, the annotations that a property of it may have, and an expression that makes a value from {@code r}. */
    private record Kind(String type, String sample, List<String> annotations) {
        Kind(String type, String sample, String... annotations) {
            this(type, sample, List.of(annotations));
        }
    }

    private static final String AS_TEXT = "@JsonFormat(shape = JsonFormat.Shape.STRING)";
    private static final String AS_NUMBER = "@JsonFormat(shape = JsonFormat.Shape.NUMBER)";
    private static final String AS_WHOLE = "@JsonFormat(shape = JsonFormat.Shape.NUMBER_INT)";
    private static final String TIME = "Instant.ofEpochMilli(r.nextLong(300_000_000_000L, 4_000_000_000_000L))";
    private static final String LOCAL = "LocalDateTime.ofInstant(" + TIME + ", ZoneOffset.UTC)";

    private static final List<Kind> SCALARS = List.of(
            new Kind(
                    "String",
                    "List.of(\"\", \"a\", \"\\u00e9\\ud83d\\ude00\", \"a\\n\\\"b\").get(r.nextInt(4))",
                    "@Size(max = 9)"),
            new Kind("Integer", "r.nextInt(3) * r.nextInt(99)", AS_TEXT, "@PositiveOrZero"),
            new Kind("Long", "r.nextLong()", AS_TEXT, "@JsonSerialize(using = ToStringSerializer.class)"),
            new Kind("Double", "r.nextGaussian() * Math.pow(10, r.nextInt(-20, 20))", AS_TEXT),
            new Kind("Boolean", "r.nextBoolean()", AS_TEXT, AS_NUMBER),
            new Kind("BigDecimal", "BigDecimal.valueOf(r.nextLong(), r.nextInt(-2, 5))", AS_TEXT),
            new Kind("UUID", "new UUID(r.nextLong(), r.nextLong())"),
            new Kind("Color", "Color.values()[r.nextInt(3)]", AS_NUMBER),
            new Kind("Code", "new Code(\"c\" + r.nextInt(9))"),
            new Kind(
                    "Instant",
                    TIME,
                    AS_NUMBER,
                    AS_WHOLE,
                    "@JsonFormat(pattern = \"uuuu-MM-dd HH:mm:ss.SSS\", timezone = \"UTC\")"),
            new Kind("OffsetDateTime", TIME + ".atOffset(ZoneOffset.ofHours(r.nextInt(-9, 9)))", AS_TEXT),
            new Kind(
                    "LocalDate",
                    LOCAL + ".toLocalDate()",
                    AS_NUMBER,
                    AS_WHOLE,
                    "@JsonFormat(pattern = \"dd.MM.uuuu\")"),
            new Kind("LocalDateTime", LOCAL, AS_NUMBER, AS_WHOLE),
            new Kind("Duration", "Duration.ofMillis(r.nextInt(1_000_000))", AS_NUMBER, AS_WHOLE));

    private static final List<Kind> OTHERS = List.of(
            new Kind("int", "r.nextInt(2) * r.nextInt()", AS_TEXT),
            new Kind("boolean", "r.nextBoolean()", AS_TEXT, AS_NUMBER),
            new Kind("long[]", "r.longs(r.nextInt(3)).toArray()"),
            new Kind("byte[]", "new byte[r.nextInt(4)]"),
            new Kind("OptionalInt", "r.nextBoolean() ? OptionalInt.empty() : OptionalInt.of(r.nextInt())"),
            new Kind("Map<String, Object>", "Map.of(\"a\", List.of(r.nextInt(), r.nextDouble(), Map.of(), \"b\"))"));

    private static final List<String> ON_CLASS = List.of(
            "",
            "",
            "@JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)",
            "@JsonNaming(PropertyNamingStrategies.UpperCamelCaseStrategy.class)",
            "@JsonInclude(JsonInclude.Include.ALWAYS)",
            "@JsonInclude(JsonInclude.Include.NON_NULL)",
            "@JsonIgnoreProperties(ignoreUnknown = true)",
            "@JsonPropertyOrder(alphabetic = true)");

    private static final List<String> ON_UNION = List.of(
            "",
            "@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = \"kind\")",
            "@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)",
            "@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)");

    private final Random random;
    private final List<Kind> objects = new ArrayList<>();
    private int fields;

    TypeGenerator(long seed) {
        this.random = new Random(seed);
    }

    /** The class {@code Generated}, which holds the types {@code T0} and up. Those from {@code nested} on may have headers. */
    String source(int nested, int count) {
        StringBuilder source = new StringBuilder("""
                import com.fasterxml.jackson.annotation.*;
                import com.fasterxml.jackson.databind.PropertyNamingStrategies;
                import com.fasterxml.jackson.databind.annotation.*;
                import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
                import io.github.amqpcontract.Header;
                import jakarta.validation.constraints.*;
                import java.math.BigDecimal;
                import java.time.*;
                import java.util.*;
                import java.util.stream.Stream;
                import org.jspecify.annotations.Nullable;
                public class Generated {
                public enum Color { RED, @JsonProperty("green") GREEN, DARK_BLUE }
                public record Code(@JsonValue String text) { @JsonCreator(mode = JsonCreator.Mode.DELEGATING) public Code {} }
                """);
        for (int i = 0; i < count; i++) {
            String name = "T" + i;
            source.append(random.nextInt(5) == 0 ? union(name, i >= nested) : object(name, "", i >= nested));
            if (i < nested) {
                objects.add(new Kind(name, name + ".sample(r)"));
            }
        }
        return source + "}";
    }

    private String union(String name, boolean root) {
        return """
                %1$s public sealed interface %2$s {
                static %2$s sample(Random r) { return r.nextBoolean() ? %2$sA.sample(r) : %2$sB.sample(r); } }
                """.formatted(pick(ON_UNION), name)
                + object(name + "A", "implements " + name, root)
                + object(name + "B", "implements " + name, root);
    }

    private String object(String name, String parent, boolean root) {
        List<String> names = new ArrayList<>();
        List<String> declarations = new ArrayList<>();
        List<String> samples = new ArrayList<>();
        for (int i = random.nextInt(1, 6); i > 0; i--) {
            String field = "someValue" + fields++;
            boolean header = root && random.nextInt(6) == 0;
            Kind kind = header ? pick(SCALARS) : kind(2);
            String annotation = header ? "@Header(\"" + field + "\")" : annotation(kind, field);
            boolean nullable = kind.type().matches("(?!Optional)[A-Z].*") && random.nextInt(5) == 0;
            names.add(field);
            declarations.add(annotation + (nullable ? " @Nullable " : " ") + kind.type() + " " + field);
            samples.add(nullable ? "r.nextBoolean() ? null : " + kind.sample() : kind.sample());
        }
        String head = pick(ON_CLASS) + " public static ";
        String sample = "public static " + name + " sample(Random r) { ";
        if (random.nextInt(3) > 0) {
            return head + "record " + name + "(" + String.join(", ", declarations) + ") " + parent + " {\n" + sample
                    + "return new " + name + "(" + String.join(", ", samples) + "); } }\n";
        }
        StringBuilder bean = new StringBuilder(head + "final class " + name + " " + parent + " {\n");
        declarations.forEach(
                declaration -> bean.append("public ").append(declaration).append(";\n"));
        bean.append(sample).append("var bean = new ").append(name).append("();\n");
        for (int i = 0; i < names.size(); i++) {
            bean.append("bean.")
                    .append(names.get(i))
                    .append(" = ")
                    .append(samples.get(i))
                    .append(";\n");
        }
        return bean + "return bean; } }\n";
    }

    private String annotation(Kind kind, String field) {
        return switch (random.nextInt(6)) {
            case 0 -> "@JsonProperty(\"other-" + field + "\")";
            case 1 -> "@JsonAlias(\"was" + field + "\")";
            default -> kind.annotations().isEmpty() || random.nextInt(3) == 0 ? "" : pick(kind.annotations());
        };
    }

    private Kind kind(int levels) {
        int choice = random.nextInt(levels == 0 ? 5 : levels == 1 ? 8 : 11);
        if (choice < 5) {
            return choice == 0 && !objects.isEmpty() ? pick(objects) : pick(SCALARS);
        }
        if (choice > 8) {
            return pick(OTHERS);
        }
        Kind inner = kind(levels - 1);
        String some = "Stream.<" + inner.type() + ">generate(() -> " + inner.sample() + ").limit(r.nextInt(3))";
        return switch (choice) {
            case 5 -> new Kind("List<" + inner.type() + ">", some + ".toList()", "@Size(max = 2)");
            case 6 -> new Kind("Set<" + inner.type() + ">", "new HashSet<>(" + some + ".toList())");
            case 7 ->
                new Kind(
                        "Map<Color, " + inner.type() + ">",
                        "Map.of(Color.values()[r.nextInt(3)], " + inner.sample() + ")");
            default -> new Kind("Optional<" + inner.type() + ">", some + ".findFirst()");
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
