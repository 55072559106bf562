package io.github.amqpcontract.console.message;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words for the page about a result that is not Ok. */
public final class FailureText {
    private FailureText() {}

    /** Null if it is Ok. */
    public static @Nullable String of(Result<?, ?> result) {
        if (result instanceof Result.Err<?, ?> refused) {
            return refused.error() instanceof ContractError error
                    ? error.problems().stream()
                            .map(problem -> problem.field() + " " + problem.message())
                            .collect(Collectors.joining(" "))
                    : refused.error().toString();
        }
        return result instanceof Result.Defect<?, ?> defect ? of(defect.cause()) : null;
    }

    /** amqp-client wraps the broker's words in an exception that has none. */
    public static String of(Throwable failure) {
        return failure.getMessage() != null
                ? failure.getMessage()
                : failure.getCause() == null ? failure.toString() : of(failure.getCause());
    }
}
