package io.github.amqpcontract.tools;

import io.github.amqpcontract.tools.document.PrintableText;
import io.github.amqpcontract.tools.drift.DriftFinding;
import org.jspecify.annotations.Nullable;

/** One way in which a broker departs from a contract, found by {@link ManagementApi#drift}. Immutable. */
public final class Drift {
    private final DriftFinding finding;

    Drift(DriftFinding finding) {
        this.finding = finding;
    }

    /** A fixed word such as {@code missing}, {@code different}, {@code policy} or {@code full}. Later releases may add more. */
    public String kind() {
        return finding.kind();
    }

    /** {@code queue}, {@code exchange} or {@code binding}. */
    public String resource() {
        return finding.resource();
    }

    /** The name of the queue or exchange; for a binding, that of its destination. */
    public String name() {
        return finding.name();
    }

    /** What is wrong, and what follows from it. */
    public String description() {
        return finding.description();
    }

    /**
     * A command for a POSIX shell that would mend it, after those of the findings before it. It uses {@code curl}, which
     * asks for the password. Some findings take this library's {@code renew} or {@code migrate} instead. Where every command
     * could lose messages, it is a comment, and the description says what to do.
     */
    public String remedy() {
        return finding.remedy();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Drift that && finding.equals(that.finding);
    }

    @Override
    public int hashCode() {
        return finding.hashCode();
    }

    /** The description on one line, with control characters spelled out. */
    @Override
    public String toString() {
        return PrintableText.line(description());
    }
}
