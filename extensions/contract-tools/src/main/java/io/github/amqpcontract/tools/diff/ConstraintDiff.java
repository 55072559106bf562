package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.tools.input.JsonNodes;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the constraints of two shapes of one type. */
final class ConstraintDiff {
    /** A constraint that differs. A changed pattern or custom rule counts as tighter: nothing shows that it is not. */
    record Difference(boolean tighter, String description) {}

    /** A limit as a distance in its tight direction: the greater, the tighter. */
    private record Limit(double value, boolean exclusive, String text) {
        static final Limit NONE = new Limit(Double.NEGATIVE_INFINITY, false, "none");
        static final Comparator<Limit> TIGHTNESS =
                Comparator.comparingDouble(Limit::value).thenComparing(Limit::exclusive);
    }

    private ConstraintDiff() {}

    static List<Difference> between(OldSchema before, OldSchema after) {
        List<Difference> found = new ArrayList<>();
        for (String keyword : List.of(
                "minimum",
                "maximum",
                "minLength",
                "maxLength",
                "minItems",
                "maxItems",
                "minProperties",
                "maxProperties")) {
            Limit was = limit(before, keyword);
            Limit now = limit(after, keyword);
            int order = Limit.TIGHTNESS.compare(now, was);
            if (order != 0) {
                found.add(new Difference(order > 0, keyword + " changed from " + was.text + " to " + now.text));
            }
        }
        List<String> removed = rules(before);
        List<String> added = new ArrayList<>();
        for (String rule : rules(after)) {
            if (!removed.remove(rule)) {
                added.add(rule);
            }
        }
        if (!added.isEmpty()) {
            String replaced = removed.isEmpty() ? "" : " in place of " + String.join(" and ", removed);
            found.add(new Difference(true, "must now satisfy " + String.join(" and ", added) + replaced));
        } else if (!removed.isEmpty()) {
            found.add(new Difference(false, "need no longer satisfy " + String.join(" and ", removed)));
        }
        return found;
    }

    /** Doubles, because tools that reformat JSON round its numbers to them. */
    private static Limit limit(OldSchema shape, String keyword) {
        double sign = keyword.startsWith("min") ? 1 : -1;
        boolean whole = shape.type().equals("integer");
        Stream<Limit> inclusive = shape.all(keyword).map(bound -> {
            double value = sign * bound.asDouble();
            return new Limit((whole ? Math.ceil(value) : value) + 0.0, false, bound.asText());
        });
        Stream<Limit> exclusive = shape.all("exclusiveM" + keyword.substring(1)).map(bound -> {
            double value = sign * bound.asDouble() + 0.0;
            return new Limit(whole ? Math.floor(value) + 1 : value, !whole, bound.asText() + " (exclusive)");
        });
        return Stream.concat(inclusive, exclusive).max(Limit.TIGHTNESS).orElse(Limit.NONE);
    }

    private static List<String> rules(OldSchema shape) {
        return Stream.concat(
                        shape.all("pattern")
                                .map(JsonNode::asText)
                                .map(pattern ->
                                        pattern.equals(JsonSchemas.NOT_BLANK) ? "NotBlank" : "the pattern " + pattern),
                        shape.all(JsonSchemas.CONSTRAINTS)
                                .flatMap(JsonNodes::values)
                                .map(JsonNode::asText))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
