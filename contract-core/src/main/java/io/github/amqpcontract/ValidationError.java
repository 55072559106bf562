package io.github.amqpcontract;

import io.github.amqpcontract.wire.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Why a message does not fit its schema or a limit: every issue found, each with its place. */
public final class ValidationError {
    private final List<Issue> issues;

    private ValidationError(List<Issue> issues) {
        this.issues = issues;
    }

    /** An error with one issue. */
    public static ValidationError of(String path, String message) {
        return new ValidationError(List.of(Issue.of(path, message)));
    }

    /** An error with these issues. */
    public static ValidationError of(List<Issue> issues) {
        return new ValidationError(
                issues == null
                        ? List.of()
                        : issues.stream().filter(Objects::nonNull).toList());
    }

    public List<Issue> issues() {
        return issues;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValidationError that && issues.equals(that.issues);
    }

    @Override
    public int hashCode() {
        return issues.hashCode();
    }

    @Override
    public String toString() {
        return issues.stream().map(Issue::toString).collect(Collectors.joining("; "));
    }

    /** One broken rule. */
    public static final class Issue {
        private final String path;
        private final String message;

        private Issue(String path, String message) {
            this.path = path;
            this.message = message;
        }

        public static Issue of(String path, String message) {
            return new Issue(Objects.toString(path, ""), Objects.toString(message, ""));
        }

        /** Where it is, such as {@code lines[2].quantity}. Empty for the message as a whole. */
        public String path() {
            return path;
        }

        public String message() {
            return message;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Issue that && path.equals(that.path) && message.equals(that.message);
        }

        @Override
        public int hashCode() {
            return Objects.hash(path, message);
        }

        @Override
        public String toString() {
            return Text.printable(path.isEmpty() ? message : path + ": " + message);
        }
    }
}
