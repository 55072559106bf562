package io.github.amqpcontract;

import io.github.amqpcontract.wire.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that is wrong with a contract, or with a client's or worker's settings. */
public final class ContractError {
    private final List<Problem> problems;

    private ContractError(List<Problem> problems) {
        this.problems = problems;
    }

    public static ContractError of(List<Problem> problems) {
        return new ContractError(
                problems == null
                        ? List.of()
                        : problems.stream().filter(Objects::nonNull).distinct().toList());
    }

    public List<Problem> problems() {
        return problems;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ContractError that && problems.equals(that.problems);
    }

    @Override
    public int hashCode() {
        return problems.hashCode();
    }

    /** One problem on each line. */
    @Override
    public String toString() {
        return problems.stream().map(Problem::toString).collect(Collectors.joining("\n"));
    }

    /** One mistake or warning. */
    public static final class Problem {
        private final String field;
        private final String message;

        private Problem(String field, String message) {
            this.field = field;
            this.message = message;
        }

        public static Problem of(String field, String message) {
            return new Problem(Objects.toString(field, ""), Objects.toString(message, ""));
        }

        /** Where it is: a field such as {@code Orders.BILL}, a description of the part, or a builder's option. */
        public String field() {
            return field;
        }

        /** What is wrong and what to do. */
        public String message() {
            return message;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Problem that && field.equals(that.field) && message.equals(that.message);
        }

        @Override
        public int hashCode() {
            return Objects.hash(field, message);
        }

        @Override
        public String toString() {
            return Text.printable(field + ": " + message);
        }
    }
}
