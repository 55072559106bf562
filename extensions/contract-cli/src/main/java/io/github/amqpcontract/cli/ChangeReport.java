package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.tools.AcceptedChanges;
import io.github.amqpcontract.tools.Change;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options and the output that {@code diff} and {@code can-deploy} share. */
final class ChangeReport {
    @Option(
            names = "--accept",
            paramLabel = "FILE",
            description = "Reviewed findings, one on each line as they are printed. They no longer fail the command.")
    private @Nullable Path accepted;

    @Option(names = "--strict", description = "A warning is a finding too.")
    private boolean strict;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    /** Gives the exit code. */
    int print(List<Change> found, Terminal terminal) {
        List<Change> changes = accepted == null
                ? found
                : terminal.require(AcceptedChanges.read(accepted), CommandExit.MISUSE)
                        .applyTo(found);
        long open = changes.stream().filter(change -> !change.isAccepted()).count();
        long breaking = changes.stream().filter(Change::isBreaking).count();
        boolean ok = (strict ? open : breaking) == 0;
        if (json) {
            ObjectNode result = JsonNodeFactory.instance.objectNode().put("ok", ok);
            ArrayNode array = result.putArray("changes");
            changes.forEach(change -> describe(change, array.addObject()));
            terminal.print(result);
        } else {
            for (Change change : changes) {
                terminal.print((change.isAccepted() ? "accepted  " : change.isBreaking() ? "breaking  " : "warning   ")
                        + change);
            }
            terminal.print(
                    Terminal.count(breaking, "breaking change") + ", " + Terminal.count(open - breaking, "warning")
                            + (open < changes.size() ? ", " + (changes.size() - open) + " accepted" : ""));
        }
        return ok ? CommandExit.FINE : CommandExit.FINDING;
    }

    private static void describe(Change change, ObjectNode json) {
        json.put("breaking", change.isBreaking())
                .put("kind", change.kind())
                .put("where", change.where())
                .put("description", change.description());
        change.affected().forEach(json.putArray("affected")::add);
        change.queues().forEach(json.putArray("queues")::add);
        if (!change.advice().isEmpty()) {
            json.put("advice", change.advice());
        }
        if (change.isAccepted()) {
            json.put("accepted", true);
        }
    }
}
