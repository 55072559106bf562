package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the constraints of a reader that a writer's own do not imply. A pattern or a custom rule is implied only by itself. */
final class ConstraintCheck {
    private static final String NOT_BLANK = "NotBlank";

    private static final List<String> LIMITS = List.of(
            "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties");

    /** A limit as a distance in its tight direction: the greater, the tighter. */
    private record Limit(double value, boolean exclusive, String text) {
        static final Limit NONE = new Limit(Double.NEGATIVE_INFINITY, false, "none");
        static final Comparator<Limit> TIGHTNESS =
                Comparator.comparingDouble(Limit::value).thenComparing(Limit::exclusive);
    }

    private static final Pattern CODE_POINTS =
            Pattern.compile("CodePointLength\\((?:max=(?<max>\\d+))?(?:, )?(?:min=(?<min>\\d+))?\\)");

    private ConstraintCheck() {}

    static void compare(String path, ResolvedSchema writer, ResolvedSchema reader, ReadCheck check) {
        List<String> texts = texts(writer);
        for (String keyword : LIMITS) {
            if (!mayHaveLimit(reader, keyword)) {
                continue;
            }
            Limit written = limit(writer, keyword);
            Limit read = limit(reader, keyword);
            if (Limit.TIGHTNESS.compare(read, written) > 0 && !isMetByAll(texts, keyword, read)) {
                check.report(Obstacle.TIGHTER_LIMIT, path, written.text, read.text, keyword);
            }
        }
        BigDecimal sentStep = step(writer);
        BigDecimal takenStep = reader.json("multipleOf").decimalValue();
        if (takenStep.signum() > 0
                && (sentStep.signum() <= 0 || sentStep.remainder(takenStep).signum() != 0)) {
            check.report(
                    Obstacle.TIGHTER_LIMIT,
                    path,
                    sentStep.signum() > 0 ? sentStep : Limit.NONE.text,
                    takenStep,
                    "multipleOf");
        }
        List<String> writersOwn = rules(writer);
        List<String> unmet = new ArrayList<>();
        for (String rule : rules(reader)) {
            boolean met =
                    rule.equals(NOT_BLANK) && !texts.isEmpty() && texts.stream().noneMatch(String::isBlank);
            if (!writersOwn.remove(rule) && !met) {
                unmet.add(rule);
            }
        }
        if (!unmet.isEmpty()) {
            check.report(
                    writersOwn.isEmpty() ? Obstacle.FURTHER_RULE : Obstacle.OTHER_RULE,
                    path,
                    String.join(" and ", writersOwn),
                    String.join(" and ", unmet));
        }
    }

    /** What every value is a multiple of; zero if nothing says. */
    private static BigDecimal step(ResolvedSchema schema) {
        JsonNode stated = schema.json("multipleOf");
        if (stated.isNumber()) {
            return stated.decimalValue();
        }
        return schema.types().equals(List.of("integer")) ? BigDecimal.ONE : BigDecimal.ZERO;
    }

    /** Texts as long and as blank as any that the writer sends; none if that is not known. */
    private static List<String> texts(ResolvedSchema writer) {
        return writer.text("format").equals("uuid")
                ? List.of(new UUID(0, 0).toString())
                : writer.values().stream()
                        .filter(JsonNode::isTextual)
                        .map(JsonNode::asText)
                        .toList();
    }

    private static boolean isMetByAll(List<String> texts, String keyword, Limit limit) {
        return keyword.endsWith("Length")
                && !texts.isEmpty()
                && texts.stream().allMatch(text -> sign(keyword) * text.length() >= limit.value);
    }

    private static double sign(String keyword) {
        return keyword.startsWith("min") ? 1 : -1;
    }

    private static String exclusive(String keyword) {
        return "exclusiveM" + keyword.substring(1);
    }

    private static boolean mayHaveLimit(ResolvedSchema schema, String keyword) {
        return schema.has(keyword) || schema.has(exclusive(keyword)) || schema.has(JsonSchemas.CONSTRAINTS);
    }

    /** Doubles, because tools that reformat JSON round its numbers to them. */
    private static Limit limit(ResolvedSchema schema, String keyword) {
        boolean whole = schema.types().equals(List.of("integer"));
        // Documents of earlier releases have a length in code points only as a rule.
        Stream<JsonNode> ofCodePoints = listedRules(schema)
                .map(CODE_POINTS::matcher)
                .filter(rule -> keyword.endsWith("Length") && rule.matches())
                .flatMap(rule -> Stream.ofNullable(rule.group(keyword.substring(0, "min".length()))))
                .map(TextNode::valueOf);
        Stream<Limit> inclusive = Stream.concat(schema.all(keyword).map(DocumentNode::json), ofCodePoints)
                .map(bound -> {
                    double value = sign(keyword) * bound.asDouble();
                    return new Limit((whole ? Math.ceil(value) : value) + 0.0, false, bound.asText());
                });
        Stream<Limit> exclusive = schema.all(exclusive(keyword))
                .map(DocumentNode::json)
                .map(bound -> {
                    double value = sign(keyword) * bound.asDouble() + 0.0;
                    return new Limit(whole ? Math.floor(value) + 1 : value, !whole, bound.asText() + " (exclusive)");
                });
        return Stream.concat(inclusive, exclusive).max(Limit.TIGHTNESS).orElse(Limit.NONE);
    }

    private static List<String> rules(ResolvedSchema schema) {
        return Stream.concat(
                        schema.all("pattern")
                                .map(pattern -> pattern.json().asText())
                                .map(pattern ->
                                        pattern.equals(JsonSchemas.NOT_BLANK) ? NOT_BLANK : "the pattern " + pattern),
                        listedRules(schema)
                                .filter(rule -> !CODE_POINTS.matcher(rule).matches()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static Stream<String> listedRules(ResolvedSchema schema) {
        return schema.all(JsonSchemas.CONSTRAINTS)
                .flatMap(list -> JsonNodes.values(list.json()))
                .map(JsonNode::asText);
    }
}
