package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.tools.Baseline;
import io.github.amqpcontract.tools.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "diff", description = "Names each change that would break a rolling deploy, and whom it breaks.")
final class DiffCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            index = "0",
            paramLabel = "OLD",
            description = "The released contract's document from asyncapi, as JSON or YAML.")
    private Path old = Path.of("");

    @Parameters(index = "1", paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Option(names = "--strict", description = "A warning is a finding too.")
    private boolean strict;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    DiffCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Baseline baseline = terminal.require(Baseline.read(old), CommandExit.MISUSE);
        List<Change> changes = terminal.require(baseline.diff(classPath.load(name, terminal)), CommandExit.FINDING);
        long breaking = changes.stream().filter(Change::isBreaking).count();
        boolean ok = strict ? changes.isEmpty() : breaking == 0;
        if (json) {
            ObjectNode result = JsonNodeFactory.instance.objectNode().put("ok", ok);
            ArrayNode array = result.putArray("changes");
            changes.forEach(change -> describe(change, array.addObject()));
            terminal.print(result);
        } else {
            changes.forEach(change -> terminal.print((change.isBreaking() ? "breaking  " : "warning   ") + change));
            terminal.print(Terminal.count(breaking, "breaking change") + ", "
                    + Terminal.count(changes.size() - breaking, "warning"));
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
    }
}
