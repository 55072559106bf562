package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Carries an edit of indented JSON over to the text that the producer wrote, so that what was not edited keeps its spacing
 * and its escapes. If tokens were added or removed in several places, those between the places keep only their values.
 */
final class JsonSplice {
    /** The text runs up to the next token, and so has the comma or colon. */
    private record JsonPiece(JsonToken kind, String value, String text) {
        boolean isLike(JsonPiece other) {
            return kind == other.kind && value.equals(other.value) && hasComma() == other.hasComma();
        }

        private boolean hasComma() {
            return text.stripTrailing().endsWith(",");
        }

        String spaceAfter() {
            return text.substring(text.stripTrailing().length());
        }
    }

    private JsonSplice() {}

    /** Empty if either is not JSON. */
    static Optional<String> of(String original, String edited) {
        List<JsonPiece> old = pieces(original);
        List<JsonPiece> typed = pieces(edited);
        if (old.isEmpty() || typed.isEmpty()) {
            return Optional.empty();
        }
        int shift = old.size() - typed.size();
        int head = 0;
        while (head < Math.min(old.size(), typed.size()) && old.get(head).isLike(typed.get(head))) {
            head++;
        }
        StringBuilder text = new StringBuilder(original.substring(
                0, original.length() - original.stripLeading().length()));
        for (int n = 0; n < typed.size(); n++) {
            JsonPiece piece = typed.get(n);
            // After the first difference, pieces are matched from the end.
            JsonPiece before = old.get(Math.max(0, n < head ? n : n + shift));
            text.append(piece.isLike(before) ? before.text : piece.text.strip() + before.spaceAfter());
        }
        return Optional.of(text.toString());
    }

    private static List<JsonPiece> pieces(String json) {
        List<JsonPiece> pieces = new ArrayList<>();
        try (JsonParser parser = ConsoleJson.MAPPER.createParser(json.toCharArray())) {
            JsonToken kind = parser.nextToken();
            while (kind != null) {
                int start = (int) parser.currentTokenLocation().getCharOffset();
                String value = parser.getText();
                boolean last = parser.getParsingContext().inRoot();
                JsonToken next = parser.nextToken();
                if (last && next != null) {
                    return List.of();
                }
                int end = next == null
                        ? json.length()
                        : (int) parser.currentTokenLocation().getCharOffset();
                pieces.add(new JsonPiece(kind, value, json.substring(start, end)));
                kind = next;
            }
            return pieces;
        } catch (IOException notJson) {
            return List.of();
        }
    }
}
