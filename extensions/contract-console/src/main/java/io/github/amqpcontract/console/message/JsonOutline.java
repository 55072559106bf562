package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.amqpcontract.ValidationError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Indents JSON and says which field each line holds. Numbers and repeated names stay as they were written. */
public final class JsonOutline {
    /** The path is in the form of a {@link ValidationError}'s, and null on a line that only closes something. */
    public record OutlineLine(String text, @Nullable String path) {}

    private static final int MAX_DEPTH = 100;
    private static final int MAX_LINES = 5_000;

    private final JsonParser parser;
    private final List<OutlineLine> lines = new ArrayList<>();

    private JsonOutline(JsonParser parser) {
        this.parser = parser;
    }

    /** Text that is not JSON, or is too deep or long to indent, comes back as one line. */
    public static List<OutlineLine> of(String text) {
        try (JsonParser parser = ConsoleJson.MAPPER.createParser(text)) {
            JsonOutline outline = new JsonOutline(parser);
            parser.nextToken();
            outline.value("", "", 0);
            return parser.nextToken() == null ? outline.lines : List.of(new OutlineLine(text, ""));
        } catch (IOException notJson) {
            return List.of(new OutlineLine(text, ""));
        }
    }

    public static String indented(String text) {
        return of(text).stream().map(OutlineLine::text).collect(Collectors.joining("\n"));
    }

    private void value(String label, String path, int depth) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == null || depth > MAX_DEPTH || lines.size() > MAX_LINES) {
            throw new IOException("nothing to indent, or too much");
        }
        String indent = "  ".repeat(depth);
        String own = token == JsonToken.VALUE_STRING ? ConsoleJson.text(parser.getText()) : parser.getText();
        lines.add(new OutlineLine(indent + label + own, path));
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
                value(ConsoleJson.text(name) + ": ", path.isEmpty() ? name : path + "." + name, depth + 1);
            } else {
                value("", path + "[" + members + "]", depth + 1);
            }
            members++;
        }
        if (members == 0) {
            append(parser.getText());
        } else {
            lines.add(new OutlineLine(indent + parser.getText(), null));
        }
    }

    private void append(String text) {
        OutlineLine last = lines.remove(lines.size() - 1);
        lines.add(new OutlineLine(last.text + text, last.path));
    }
}
