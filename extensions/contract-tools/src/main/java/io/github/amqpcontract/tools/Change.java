package io.github.amqpcontract.tools;

import io.github.amqpcontract.tools.diff.Finding;
import io.github.amqpcontract.tools.document.PrintableText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One difference between a contract and a {@link Baseline}, or one thing that a deploy would do to a {@link Fleet}. Immutable. */
public final class Change {
    private final Finding finding;

    private final boolean accepted;

    Change(Finding finding, boolean accepted) {
        this.finding = finding;
        this.accepted = accepted;
    }

    Change accept() {
        return new Change(finding, true);
    }

    /** What tells it from every other change, as {@link #toString()} begins. */
    String summary() {
        return PrintableText.line(where() + ": " + description() + ".");
    }

    /** Whether a file of {@link AcceptedChanges} lists it. It is then not breaking. */
    public boolean isAccepted() {
        return accepted;
    }

    /** Whether it breaks a rolling deploy. Otherwise it is a warning: harmless until the new freedom is used. */
    public boolean isBreaking() {
        return finding.breaking() && !accepted;
    }

    /** A fixed word such as {@code field-added} or {@code route-moved}. Later releases may add more. */
    public String kind() {
        return finding.kind();
    }

    /** The route and the path in its message, such as {@code PLACED lines[].sku}; or the queue or exchange. */
    public String where() {
        return finding.where();
    }

    /** What happened to it. */
    public String description() {
        return finding.description();
    }

    /**
     * Whom it breaks: {@code old} or {@code new}, then {@code producers}, {@code consumers}, {@code callers} or
     * {@code servers}. In a fleet, the services.
     */
    public List<String> affected() {
        return finding.affected();
    }

    /** The contract's queues on which it shows. Other teams' subscriptions are not known. */
    public List<String> queues() {
        return finding.queues();
    }

    /** What to do about it, in whole sentences; empty if there is nothing to add. */
    public String advice() {
        return finding.advice();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Change that && finding.equals(that.finding) && accepted == that.accepted;
    }

    @Override
    public int hashCode() {
        return finding.hashCode();
    }

    /** All of it on one line, with control characters spelled out. */
    @Override
    public String toString() {
        String whom = affected().isEmpty()
                ? ""
                : (finding.breaking() ? " Breaks " : " May affect ") + String.join(" and ", affected())
                        + (queues().isEmpty() ? "" : " (" + String.join(", ", queues()) + ")") + ".";
        return summary() + PrintableText.line(whom + (advice().isEmpty() ? "" : " " + advice()));
    }
}
