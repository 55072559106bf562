package io.github.amqpcontract.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The entries that CHANGELOG.md has gained since a revision. An entry is a list item or a paragraph. */
final class Changelog {
    private static final Pattern BETWEEN_ENTRIES = Pattern.compile("\\R\\s*\\R|\\R(?=- )");

    private final List<MarkdownCode> entries;

    private Changelog(List<MarkdownCode> entries) {
        this.entries = entries;
    }

    static Changelog between(Path baseline, Path current) throws IOException {
        List<String> old = entries(baseline);
        return new Changelog(entries(current).stream()
                .filter(entry -> !old.contains(entry))
                .map(MarkdownCode::in)
                .toList());
    }

    private static List<String> entries(Path checkout) throws IOException {
        Path file = checkout.resolve("CHANGELOG.md");
        return Files.exists(file)
                ? BETWEEN_ENTRIES
                        .splitAsStream(Files.readString(file))
                        .map(entry -> entry.strip().replaceAll("\\s+", " "))
                        .toList()
                : List.of();
    }

    boolean namesModule(String artifactId) {
        return pieces().anyMatch(artifactId::equals);
    }

    /** Whether the type stands in backticks by itself, as {@code Worker.Builder} or with its package. */
    boolean namesType(String binaryName) {
        String full = binaryName.replace('$', '.');
        String inPackage = full.substring(binaryName.lastIndexOf('.') + 1);
        return pieces().anyMatch(List.of(full, inPackage, "@" + inPackage)::contains);
    }

    /** Whether one entry has both the type and the member in backticks. For a constructor, the member is {@code new}. */
    boolean namesMember(String binaryName, String signature) {
        List<String> type =
                List.of(binaryName.substring(binaryName.lastIndexOf('.') + 1).split("\\$", -1));
        String member = signature.replaceFirst("\\(.*", "").replace("<init>", "new");
        return entries.stream()
                .map(MarkdownCode::words)
                .anyMatch(words -> words.containsAll(type) && words.contains(member));
    }

    private Stream<String> pieces() {
        return entries.stream().flatMap(entry -> entry.pieces().stream());
    }
}
