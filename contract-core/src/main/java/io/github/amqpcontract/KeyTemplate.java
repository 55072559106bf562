package io.github.amqpcontract;

import io.github.amqpcontract.routing.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A routing key whose words may be {@code {placeholders}} for components of the payload. */
record KeyTemplate(String text, List<Word> words) {
    record Word(String text, boolean placeholder) {}

    static KeyTemplate parse(@Nullable String key) {
        String text = Objects.toString(key, "");
        return new KeyTemplate(
                text,
                Topics.words(text).stream()
                        .map(word -> word.matches("\\{[^{}]+}")
                                ? new Word(word.substring(1, word.length() - 1), true)
                                : new Word(word, false))
                        .toList());
    }

    static KeyTemplate literal(String key) {
        return new KeyTemplate(key, List.of(new Word(key, false)));
    }

    boolean hasPlaceholders() {
        for (Word word : words) {
            if (word.placeholder) {
                return true;
            }
        }
        return false;
    }

    /** The topic pattern that matches every key this can become. */
    String pattern() {
        return words.stream().map(word -> word.placeholder ? "*" : word.text).collect(Collectors.joining("."));
    }

    <T> Result<String, ValidationError> fill(Schema<T> schema, T payload) {
        if (!hasPlaceholders()) {
            return Result.ok(text);
        }
        List<String> filled = new ArrayList<>(words.size());
        List<ValidationError.Issue> issues = new ArrayList<>(0);
        for (Word word : words) {
            String value =
                    word.placeholder ? schema.keyValue(payload, word.text).orElse("") : word.text;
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

    List<String> problems(Schema<?> schema, Exchange exchange) {
        List<String> problems = new ArrayList<>();
        for (Word word : words) {
            if (word.placeholder) {
                Optional<String> problem =
                        schema.problems().isEmpty() ? schema.keyProblem(word.text) : Optional.empty();
                problem.ifPresent(why -> problems.add("cannot be filled at {" + word.text + "}: " + why));
            } else if (word.text.contains("{") || word.text.contains("}")) {
                problems.add("has a broken placeholder, \"" + word.text
                        + "\". Write it as a whole word between dots, as in order.{region}.placed.");
            } else if (exchange.isTopic() && (word.text.contains("*") || word.text.contains("#"))) {
                problems.add("has a wildcard. Use a {placeholder} here, and wildcards in consumedBy(queue, pattern).");
            } else if (exchange.isTopic() && word.text.isEmpty()) {
                problems.add("has an empty word. Remove the stray dot.");
            }
        }
        return problems.stream()
                .map(problem -> "routing key \"" + text + "\" " + problem)
                .toList();
    }
}
