package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.diff.Finding;
import io.github.amqpcontract.tools.document.PrintableText;
import io.github.amqpcontract.tools.input.DocumentParser;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The changes that someone has reviewed, from a text file that is committed with the contract. Each line accepts one change, and
 * is that change as {@code diff} or {@code can-deploy} prints it, at least up to the end of its first sentence. A line that starts
 * with {@code #} is a comment. Immutable.
 */
public final class AcceptedChanges {
    private static final int MAX_BYTES = 1 << 20;

    private final String file;
    private final List<String> lines;

    private AcceptedChanges(String file, List<String> lines) {
        this.file = file;
        this.lines = lines;
    }

    /** Reads up to 1 MiB of UTF-8. An Err says why it cannot. */
    @CheckReturnValue
    public static Result<AcceptedChanges, String> read(Path file) {
        if (file == null) {
            return Result.err("The path of the accepted changes is null.");
        }
        return DocumentParser.bytes(file, MAX_BYTES)
                .<AcceptedChanges>flatMap(bytes -> bytes.length > MAX_BYTES
                        ? Result.err("is over the limit of 1 MiB.")
                        : Result.ok(new AcceptedChanges(file.toString(), lines(new String(bytes, UTF_8)))))
                .mapErr(why -> PrintableText.line(file + " " + why));
    }

    private static List<String> lines(String text) {
        return text.lines()
                .map(line -> line.strip().replaceFirst("^\ufeff?(?:(?:breaking|warning|accepted)\\s+)?", ""))
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
    }

    /**
     * The same changes, with those that the file lists {@linkplain Change#isAccepted() accepted}. A line that accepts nothing adds
     * a warning, so that it is removed before it can hide a later change.
     */
    public List<Change> applyTo(List<Change> changes) {
        List<Change> given = Objects.requireNonNullElse(changes, List.of());
        return Stream.concat(
                        given.stream()
                                .map(change -> lines.stream().anyMatch(line -> accepts(line, change))
                                        ? change.accept()
                                        : change),
                        lines.stream()
                                .filter(line -> given.stream().noneMatch(change -> accepts(line, change)))
                                .map(line -> new Change(
                                        new Finding(
                                                false,
                                                "accepted-nothing",
                                                file,
                                                "no change matches its line \"" + line + "\"",
                                                List.of(),
                                                List.of(),
                                                "Remove it."),
                                        false)))
                .toList();
    }

    private static boolean accepts(String line, Change change) {
        return (line + " ").startsWith(change.summary() + " ");
    }
}
