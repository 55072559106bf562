package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** On which line of a JSON text each field stands, counted from 1. Immutable. */
final class FieldLines {
    private static final Pattern BETWEEN_STEPS = Pattern.compile("[.\\[\\]/]+");

    private final Map<List<String>, Integer> lines = new HashMap<>();

    /** Where the text stops being JSON, or 0. */
    private final int brokenAt;

    FieldLines(String json) {
        this.brokenAt = read(json);
    }

    boolean has(String path) {
        return brokenAt == 0 && lines.containsKey(steps(path));
    }

    /** The line of a {@code ValidationError}'s path, or else of the nearest field around it. 0 if the text is empty. */
    int lineOf(String path) {
        List<String> steps = steps(path);
        for (int length = steps.size(); length >= 0 && brokenAt == 0; length--) {
            Integer line = lines.get(steps.subList(0, length));
            if (line != null) {
                return line;
            }
        }
        return brokenAt;
    }

    private int read(String json) {
        try (JsonParser parser = ConsoleJson.MAPPER.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (!token.isStructEnd()) {
                    String pointer = parser.getParsingContext().pathAsPointer().toString();
                    lines.putIfAbsent(
                            steps(pointer.replace("~1", "/").replace("~0", "~")),
                            parser.currentTokenLocation().getLineNr());
                }
            }
            return 0;
        } catch (IOException notJson) {
            return notJson instanceof JsonProcessingException syntax && syntax.getLocation() != null
                    ? Math.max(1, syntax.getLocation().getLineNr())
                    : 1;
        }
    }

    /** A path writes a map's key as [key], and a lenient schema takes several spellings of a field. */
    private static List<String> steps(String path) {
        return BETWEEN_STEPS
                .splitAsStream(path.toLowerCase(Locale.ROOT).replace("_", "").replace("-", ""))
                .filter(step -> !step.isEmpty())
                .toList();
    }
}
