package io.github.amqpcontract.dlq.letter;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Indents JSON and says which field each line holds. Numbers and repeated names stay as they were written. */
public final class BodyOutline {
    /** The path is in the form of a validation issue's, and null on a line that only closes something. */
    public record Line(String text, @Nullable String path) {}

    private static final int MAX_DEPTH = 100;
    private static final int MAX_LINES = 5_000;

    /** Half of a surrogate pair has no bytes in any charset, so only its escape keeps it. */
    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    private final JsonParser parser;
    private final List<Line> lines = new ArrayList<>();

    private BodyOutline(JsonParser parser) {
        this.parser = parser;
    }

    /** Text that is not JSON, or is too deep or long to indent, comes back as one line. */
    public static List<Line> of(String text) {
        try (JsonParser parser = LetterJson.MAPPER.createParser(text)) {
            BodyOutline outline = new BodyOutline(parser);
            parser.nextToken();
            outline.value("", "", 0);
            return parser.nextToken() == null ? outline.lines : List.of(new Line(text, ""));
        } catch (IOException notJson) {
            return List.of(new Line(text, ""));
        }
    }

    public static String indented(String text) {
        return of(text).stream().map(Line::text).collect(Collectors.joining("\n"));
    }

    private void value(String label, String path, int depth) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == null || depth > MAX_DEPTH || lines.size() > MAX_LINES) {
            throw new IOException("nothing to indent, or too much");
        }
        String indent = "  ".repeat(depth);
        String own = token == JsonToken.VALUE_STRING ? quoted(parser.getText()) : parser.getText();
        lines.add(new Line(indent + label + own, path));
        if (!token.isStructStart()) {
            return;
        }
        int members = 0;
        for (JsonToken next = parser.nextToken(); next != null && !next.isStructEnd(); next = parser.nextToken()) {
            if (members > 0) {
                append(",");
            }
            if (next == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                value(quoted(name) + ": ", path.isEmpty() ? name : path + "." + name, depth + 1);
            } else {
                value("", path + "[" + members + "]", depth + 1);
            }
            members++;
        }
        if (members == 0) {
            append(parser.getText());
        } else {
            lines.add(new Line(indent + parser.getText(), null));
        }
    }

    private void append(String text) {
        Line last = lines.remove(lines.size() - 1);
        lines.add(new Line(last.text + text, last.path));
    }

    private static String quoted(String text) {
        String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
        return '"'
                + LONE_SURROGATE
                        .matcher(escaped)
                        .replaceAll(
                                half -> "\\\\u%04x".formatted((int) half.group().charAt(0)))
                + '"';
    }
}
