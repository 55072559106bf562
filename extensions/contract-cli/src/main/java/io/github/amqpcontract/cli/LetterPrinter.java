package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.dlq.letter.BodyView;
import io.github.amqpcontract.dlq.letter.LetterJson;
import io.github.amqpcontract.wire.Names;
import java.util.List;

/** Prints letters as they come: as text, or as a JSON array with one on each line. */
final class LetterPrinter implements AutoCloseable {
    private final Terminal terminal;
    private final boolean json;
    private boolean first = true;

    LetterPrinter(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    void print(DeadLetter letter) {
        ObjectNode fields = LetterJson.write(letter);
        if (json) {
            terminal.out().print(first ? "[" : ",");
            terminal.print(fields);
        } else {
            printText(letter, fields);
        }
        first = false;
    }

    private void printText(DeadLetter letter, ObjectNode fields) {
        fields.remove(List.of("headerTypes", "body", "bodyText", "bodyBase64", "originalBase64"));
        // These have lines of their own.
        fields.withObjectProperty("headers")
                .remove(List.of(
                        Names.ROOT_CAUSE, Names.FRAMES, Names.SERVICE, Names.HOST, Names.CAUSED_BY, Names.MASKED));
        fields.put("attempts", letter.knownAttempts().isPresent() ? Integer.toString(letter.attempts()) : "unknown");
        if (letter.isMasked()) {
            fields.put("masked", "*** stands for a sensitive value, which --reveal shows");
        }
        BodyView body = LetterJson.wholeBody(letter.raw());
        fields.put(body.base64() ? "bodyBase64" : "body", body.text());
        fields.properties().forEach(field -> printField(field.getKey(), field.getValue()));
        terminal.print("");
    }

    private void printField(String name, JsonNode value) {
        if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                printField(i == 0 ? name : "", value.get(i));
            }
        } else if (!value.isNull()) {
            terminal.print(String.format("%-14s %s", name, value.isTextual() ? value.asText() : value));
        }
    }

    @Override
    public void close() {
        if (json) {
            terminal.print(first ? "[]" : "]");
        }
    }
}
