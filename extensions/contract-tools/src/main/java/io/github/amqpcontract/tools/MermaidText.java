package io.github.amqpcontract.tools;

import io.github.amqpcontract.tools.document.PrintableText;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines of a Mermaid flowchart. Nodes get made-up ids, so a user's text appears only inside labels. Used once. */
final class MermaidText {
    /**
     * All that Mermaid could read as syntax, HTML or Markdown. It also takes any line with "direction" and a space for a
     * statement, quotes or not.
     */
    private static final Pattern SPECIAL = Pattern.compile(
            "^[^\\p{L}\\d]|(?<=^\\d{1,9})\\.|(?<=www)\\.|(?<=direction) |[^\\p{L}\\d .,/={}_-]|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])");

    private final Map<String, String> ids = new HashMap<>();
    private final Set<String> lines = new LinkedHashSet<>();

    String id(String kind, String name) {
        return ids.computeIfAbsent(kind + " " + name, unused -> kind + (ids.size() + 1));
    }

    boolean has(String kind, String name) {
        return ids.containsKey(kind + " " + name);
    }

    void add(String line) {
        lines.add(line);
    }

    void edge(String from, String arrow, String text, String to) {
        add(from + " " + arrow + (text.isBlank() ? "" : "|" + label(text) + "|") + " " + to);
    }

    static String label(String... rows) {
        return Stream.of(rows)
                .map(row -> SPECIAL.matcher(PrintableText.line(row))
                        .replaceAll(match -> "#" + match.group().codePointAt(0) + ";"))
                .collect(Collectors.joining("<br/>", "\"", "\""));
    }

    String flowchart() {
        return lines.stream().collect(Collectors.joining("\n  ", "flowchart LR\n  ", "\n"));
    }
}
