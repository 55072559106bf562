package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.ContractError.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the mistakes in a builder's options, since a builder may not throw. */
public final class OptionProblems {
    private final List<Problem> problems = new ArrayList<>();

    @CanIgnoreReturnValue
    public boolean require(boolean condition, String option, String otherwise) {
        if (!condition) {
            problems.add(Problem.of(option, otherwise));
        }
        return condition;
    }

    public boolean given(String option, @Nullable Object value) {
        return require(value != null, option, "is null. Give it a value, or leave it out.");
    }

    public boolean positive(String option, @Nullable Duration value) {
        return require(
                value != null && !value.isNegative() && !value.isZero(), option, "is " + value + ". Make it positive.");
    }

    public boolean positive(String option, long value) {
        return require(value > 0, option, "is " + value + ". Make it positive.");
    }

    public void addAll(List<Problem> more) {
        problems.addAll(more);
    }

    public List<Problem> list() {
        return List.copyOf(problems);
    }
}
