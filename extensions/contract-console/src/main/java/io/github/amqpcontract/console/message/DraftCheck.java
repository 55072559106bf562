package io.github.amqpcontract.console.message;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a message, or what became of it.
 *
 * @param note about a valid one, such as where it would go
 * @param failure why a valid one could not be sent
 */
public record DraftCheck(
        List<FieldIssue> issues,
        @Nullable String note,
        @Nullable String failure) {
    public record FieldIssue(String path, String message) {}

    public static <T> DraftCheck of(Result<T, ValidationError> result, Function<T, @Nullable String> note) {
        return result.match(
                valid -> new DraftCheck(List.of(), note.apply(valid), null),
                invalid -> new DraftCheck(
                        invalid.issues().stream()
                                .map(issue -> new FieldIssue(issue.path(), issue.message()))
                                .toList(),
                        null,
                        null),
                defect -> new DraftCheck(List.of(), null, FailureText.of(defect)));
    }
}
