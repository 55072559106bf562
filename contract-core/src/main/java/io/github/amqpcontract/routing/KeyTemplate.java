package io.github.amqpcontract.routing;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A routing key whose words may be {@code {placeholders}} for components of the payload. */
public record KeyTemplate(String text, List<Word> words, boolean wasNull) {
    public record Word(String text, boolean placeholder) {}

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^{}]+}");

    public static KeyTemplate parse(@Nullable String key) {
        String text = Objects.toString(key, "");
        return new KeyTemplate(
                text,
                Topics.words(text).stream()
                        .map(word -> PLACEHOLDER.matcher(word).matches()
                                ? new Word(word.substring(1, word.length() - 1), true)
                                : new Word(word, false))
                        .toList(),
                key == null);
    }

    public static KeyTemplate literal(String key) {
        return new KeyTemplate(key, List.of(new Word(key, false)), false);
    }

    private boolean hasPlaceholders() {
        for (Word word : words) {
            if (word.placeholder) {
                return true;
            }
        }
        return false;
    }

    /** The topic pattern that matches every key this can become. */
    public String pattern() {
        return words.stream().map(word -> word.placeholder ? "*" : word.text).collect(Collectors.joining("."));
    }

    /** The key, given each component's text. */
    public Result<String, ValidationError> fill(Function<String, Optional<String>> components) {
        if (!hasPlaceholders()) {
            return Result.ok(text);
        }
        List<String> filled = new ArrayList<>(words.size());
        List<ValidationError.Issue> issues = new ArrayList<>(0);
        for (Word word : words) {
            String value = word.placeholder ? components.apply(word.text).orElse("") : word.text;
            if (word.placeholder && (value.isEmpty() || value.indexOf('.') >= 0)) {
                issues.add(ValidationError.Issue.of(
                        word.text,
                        (value.isEmpty() ? "must not be empty" : "must not contain a dot")
                                + ": it is one word of the routing key \"" + text + "\""));
            }
            filled.add(value);
        }
        return issues.isEmpty() ? Result.ok(String.join(".", filled)) : Result.err(ValidationError.of(issues));
    }
}
