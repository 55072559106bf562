package io.github.amqpcontract.tools;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the source of random message types that share a few field names, so that many can read each other and many just cannot.
 * Each has a method {@code sample(Random)}, which favours the ends of each range.
 */
final class RelatedTypes {

    /** A type as source, with its annotations, and the expressions of its samples. */
    private record Value(String annotations, String type, List<String> samples) {
        Value(String annotations, String type, String... samples) {
            this(annotations, type, List.of(samples));
        }

        String sample() {
            return "Related.<" + type.replaceAll("@\\w+(\\(.*?\\))?", "") + ">pick(r, " + String.join(", ", samples)
                    + ")";
        }
    }

    private static final String AS_TEXT = "@JsonFormat(shape = JsonFormat.Shape.STRING)";

    private static final List<List<Value>> FAMILIES = List.of(
            List.of(
                    new Value("", "Integer", "0", "-1", "Integer.MAX_VALUE"),
                    new Value("@Positive", "Integer", "1", "Integer.MAX_VALUE"),
                    new Value("@Min(1) @Max(9)", "Integer", "1", "9"),
                    new Value("", "Long", "0L", "Long.MIN_VALUE"),
                    new Value(AS_TEXT, "Long", "0L", "Long.MIN_VALUE"),
                    new Value(AS_TEXT, "Integer", "0", "-1"),
                    new Value("", "Float", "0.5f", "-1e30f"),
                    new Value("", "Double", "0.5", "-1e300"),
                    new Value("", "BigDecimal", "new BigDecimal(\"-0.125\")", "new BigDecimal(\"1e60\")"),
                    new Value("@MultipleOf(\"0.5\")", "BigDecimal", "new BigDecimal(\"-1.500\")", "BigDecimal.ZERO"),
                    new Value(AS_TEXT, "BigDecimal", "new BigDecimal(\"0.125\")", "BigDecimal.ZERO")),
            List.of(
                    new Value("", "String", "\"\"", "\"some text\""),
                    new Value("@NotBlank", "String", "\"a\"", "\"some text\""),
                    new Value("@Size(max = 4)", "String", "\"\"", "\"abcd\""),
                    new Value("", "UUID", "new UUID(1, 2)", "new UUID(3, 4)"),
                    new Value("", "Two", "Two.RED", "Two.GREEN"),
                    new Value("", "Three", "Three.RED", "Three.GREEN", "Three.BLUE"),
                    new Value("", "Lower", "Lower.red", "Lower.green"),
                    new Value("", "Open", "Open.RED", "Open.OTHER"),
                    new Value("", "Renamed", "Renamed.RED", "Renamed.LIME"),
                    new Value(AS_TEXT, "Boolean", "true", "false"),
                    new Value("", "Boolean", "true", "false"),
                    new Value("", "Instant", "Instant.EPOCH", "Instant.ofEpochMilli(1_900_000_000_123L)")));

    private static final Map<String, String> DEFAULTS =
            Map.of("Integer", "1", "Long", "1", "String", "a", "Two", "RED");
    private static final List<String> NAMES = List.of("orderId", "orderId", "orderId", "order_id", "code");

    private final Random random;

    RelatedTypes(long seed) {
        this.random = new Random(seed);
    }

    /** The class {@code Related}, which holds the types {@code T0} and up. */
    String source(int count) {
        StringBuilder source = new StringBuilder("""
                import com.fasterxml.jackson.annotation.*;
                import io.github.amqpcontract.Header;
                import io.github.amqpcontract.MultipleOf;
                import jakarta.validation.constraints.*;
                import java.math.BigDecimal;
                import java.time.Instant;
                import java.util.*;
                public class Related {
                @SafeVarargs static <T> T pick(Random r, T... values) { return values[r.nextInt(values.length)]; }
                public enum Two { RED, GREEN }
                public enum Three { RED, GREEN, BLUE }
                public enum Lower { red, green }
                public enum Open { RED, @JsonEnumDefaultValue OTHER }
                public enum Renamed { RED, @JsonAlias("GREEN") LIME }
                public record Inner<T>(T value) {}
                """);
        for (int i = 0; i < count; i++) {
            String name = "T" + i;
            if (random.nextInt(10) > 0) {
                source.append(record(name, "", ""));
                continue;
            }
            List<String> cases = random.nextBoolean() ? List.of("A") : List.of("A", "B");
            source.append(
                    "public sealed interface %s { static %1$s sample(Random r) { return Related.<%1$s>pick(r, %s); } }\n"
                            .formatted(
                                    name,
                                    cases.stream()
                                            .map(tag -> name + tag + ".sample(r)")
                                            .collect(Collectors.joining(", "))));
            cases.forEach(
                    tag -> source.append(record(name + tag, "@JsonTypeName(\"" + tag + "\")", "implements " + name)));
        }
        return source + "}";
    }

    private String record(String name, String annotation, String parent) {
        List<String> names = new ArrayList<>(List.of(pick(NAMES)));
        String second = pick(NAMES);
        if (!names.contains(second) && random.nextInt(3) == 0) {
            names.add(second);
        }
        List<Value> components =
                names.stream().map(field -> component(field, names)).toList();
        return "%s public record %s(%s) %s { public static %2$s sample(Random r) { return new %2$s(%s); } }\n"
                .formatted(
                        annotation,
                        name,
                        IntStream.range(0, names.size())
                                .mapToObj(i -> components.get(i).annotations + " " + components.get(i).type + " "
                                        + names.get(i))
                                .collect(Collectors.joining(", ")),
                        parent,
                        components.stream().map(Value::sample).collect(Collectors.joining(", ")));
    }

    private Value component(String name, List<String> taken) {
        Value value = pick(pick(FAMILIES));
        String own = value.annotations;
        String fallback = DEFAULTS.containsKey(value.type)
                ? "@JsonProperty(defaultValue = \"" + DEFAULTS.get(value.type) + "\")"
                : "";
        String alias = name.equals("code") ? "orderId" : "code";
        String plain = own.equals(AS_TEXT) ? "" : own;
        String one = value.sample();
        return switch (random.nextInt(16)) {
            case 0, 1 ->
                new Value(
                        "",
                        "Optional<" + plain + " " + value.type + ">",
                        "Optional.empty()",
                        "Optional.of(" + one + ")");
            case 2 ->
                new Value(
                        "@JsonInclude(JsonInclude.Include.ALWAYS)",
                        "Optional<" + value.type + ">",
                        "Optional.empty()",
                        "Optional.of(" + one + ")");
            case 3, 4 -> new Value(own + fallback, value.type, value.samples);
            case 5, 6 ->
                new Value(taken.size() > 1 ? own : own + "@JsonAlias(\"" + alias + "\")", value.type, value.samples);
            case 7, 8 ->
                new Value(
                        own + "@Header(\"x-" + name + "\")" + (random.nextBoolean() ? fallback : ""),
                        value.type,
                        value.samples);
            case 9 -> new Value("", "List<" + plain + " " + value.type + ">", "List.of()", "List.of(" + one + ")");
            case 10 -> {
                String key = pick(List.of("Two.GREEN", "Lower.green", "Open.OTHER"));
                String keyType = key.substring(0, key.indexOf('.'));
                yield random.nextBoolean()
                        ? new Value("", "Map<String, " + value.type + ">", "Map.of()", "Map.of(\"value\", " + one + ")")
                        : new Value("", "Map<" + keyType + ", Integer>", "Map.of()", "Map.of(" + key + ", 1)");
            }
            case 11 ->
                new Value("", "Inner<" + value.type + ">", "new Inner<>(" + one + ")", "new Inner<>(" + one + ")");
            default -> value;
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
