package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.GeneratedContract;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "generate", description = "Writes a contract class from an AsyncAPI document.")
final class GenerateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "ASYNCAPI", description = "AsyncAPI 3 or 2.6, as JSON or YAML.")
    private Path document = Path.of("");

    @Option(names = "--package", required = true, paramLabel = "PACKAGE", description = "The class's package.")
    private String packageName = "";

    @Option(names = "--name", required = true, paramLabel = "NAME", description = "The class's simple name.")
    private String name = "";

    @Option(
            names = "--output",
            paramLabel = "DIR",
            description = "The source folder. A file of the same name is replaced. Default: src/main/java.")
    private Path output = Path.of("src", "main", "java");

    @Option(names = "--existing", description = "Someone else declares the document's queues and exchanges.")
    private boolean existing;

    @Option(
            names = "--partial",
            description = "Leave out what a contract cannot express, with a note, instead of failing.")
    private boolean partial;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    GenerateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Result<GeneratedContract, ContractError> generated = GeneratedContract.from(document, packageName, name)
                .existing(existing)
                .partial(partial)
                .generate();
        if (json && generated instanceof Result.Err<GeneratedContract, ContractError> refused) {
            terminal.print(report(null, refused.error().problems(), List.of()));
            return CommandExit.MISUSE;
        }
        GeneratedContract contract = terminal.require(generated, CommandExit.MISUSE);
        Path file = terminal.require(contract.writeTo(output), CommandExit.MISUSE);
        if (json) {
            terminal.print(report(file.toString(), List.of(), contract.notes()));
        } else {
            contract.notes().forEach(note -> terminal.print("note  " + note));
            terminal.print("Wrote " + file + ", with "
                    + Terminal.count(contract.notes().size(), "note"));
        }
        return CommandExit.FINE;
    }

    private static ObjectNode report(@Nullable String file, List<Problem> problems, List<Problem> notes) {
        ObjectNode report = JsonNodeFactory.instance
                .objectNode()
                .put("ok", problems.isEmpty())
                .put("file", file);
        addAll(problems, report.putArray("problems"));
        addAll(notes, report.putArray("notes"));
        return report;
    }

    private static void addAll(List<Problem> remarks, ArrayNode array) {
        remarks.forEach(remark -> array.addObject().put("where", remark.field()).put("message", remark.message()));
    }
}
