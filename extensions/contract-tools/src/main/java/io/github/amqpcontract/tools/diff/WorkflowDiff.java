package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.diff.Obstacle.Direction;
import io.github.amqpcontract.tools.document.ExportedDocument;
import java.util.ArrayList;
import java.util.List;

/** Asks whether a contract's workflows can read the instances that an earlier release stored. */
public final class WorkflowDiff {
    static final String REMOVED = "workflow-removed";

    private static final List<String> AFFECTED = List.of("stored instances");

    private WorkflowDiff() {}

    public static List<Finding> between(ExportedDocument old, ExportedDocument current) {
        List<Finding> findings = new ArrayList<>();
        old.workflows().forEach((name, states) -> {
            String where = "workflow \"" + name + "\"";
            String now = current.workflows().get(name);
            if (now == null) {
                findings.add(new Finding(
                        true, REMOVED, where, "is gone, so nothing ends its instances", AFFECTED, List.of()));
                return;
            }
            for (Verdict verdict :
                    new ReadCheck(old.message(states), current.message(now), Direction.OLD_TO_NEW).verdicts()) {
                boolean sameVersion =
                        old.message(states).version() == current.message(now).version();
                findings.add(new Finding(
                        verdict.breaking(),
                        verdict.kind(),
                        verdict.where(where),
                        verdict.description(),
                        AFFECTED,
                        List.of(),
                        sameVersion ? "Raise the version() of its schema, and add an upgrade()." : ""));
            }
        });
        return findings;
    }
}
