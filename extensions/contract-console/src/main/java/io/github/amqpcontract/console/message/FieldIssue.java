package io.github.amqpcontract.console.message;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One way in which a message breaks its contract, and where the page marks it.
 *
 * @param part the component of the {@link MessageDraft} that it is about
 * @param line from 1, or 0 if no line can be named
 * @param onItsLine false if the field is not there, so that the line is only the nearest
 */
public record FieldIssue(String path, String message, String part, int line, boolean onItsLine) {
    /** None unless the result is an Err. */
    public static List<FieldIssue> in(MessageDraft text, BodyForm form, Result<?, ValidationError> result) {
        if (!(result instanceof Result.Err<?, ValidationError> invalid)) {
            return List.of();
        }
        Map<String, FieldLines> parts = Map.of(
                "body", new FieldLines(form == BodyForm.JSON ? text.body() : ""),
                "headers", new FieldLines(text.headers()),
                "properties", new FieldLines(text.properties()));
        return invalid.error().issues().stream()
                .map(issue -> locate(issue, parts))
                .toList();
    }

    private static FieldIssue locate(ValidationError.Issue issue, Map<String, FieldLines> parts) {
        String path = issue.path().matches("content(Type|Encoding)") ? "properties." + issue.path() : issue.path();
        String first = path.split("\\.", 2)[0];
        FieldLines body = Objects.requireNonNull(parts.get("body"));
        if (first.equals("body") || !parts.containsKey(first) || body.has(issue.path())) {
            return at(issue, "body", body, issue.path());
        }
        return at(issue, first, parts.get(first), path.substring(first.length()));
    }

    private static FieldIssue at(ValidationError.Issue issue, String part, FieldLines lines, String path) {
        return new FieldIssue(issue.path(), issue.message(), part, lines.lineOf(path), lines.has(path));
    }
}
