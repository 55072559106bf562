package io.github.amqpcontract.tools.diff;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * One change between two documents.
 *
 * @param affected who fails, such as {@code old consumers}
 * @param queues the queues on which they do, where the contract has them
 * @param advice whole sentences on what to do; empty if there are none
 */
public record Finding(
        boolean breaking,
        String kind,
        String where,
        String description,
        List<String> affected,
        List<String> queues,
        String advice) {

    public Finding(
            boolean breaking,
            String kind,
            String where,
            String description,
            List<String> affected,
            List<String> queues) {
        this(breaking, kind, where, description, affected, queues, "");
    }

    /** With one more sentence of advice. */
    public Finding advising(String sentence) {
        return new Finding(breaking, kind, where, description, affected, queues, (advice + " " + sentence).strip());
    }

    /** Each once, with the breaking ones first. */
    public static List<Finding> ordered(Collection<Finding> findings) {
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(finding -> !finding.breaking()))
                .toList();
    }
}
