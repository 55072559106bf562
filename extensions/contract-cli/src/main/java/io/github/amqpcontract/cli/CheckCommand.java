package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Lists a contract's problems or, once it has none, its warnings.")
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Option(names = "--strict", description = "A warning is a finding too.")
    private boolean strict;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Contract contract = classPath.load(name, terminal);
        Result<Topology, ContractError> checked = contract.check();
        List<Problem> problems = checked instanceof Result.Err<Topology, ContractError> broken
                ? broken.error().problems()
                : List.of();
        List<Problem> warnings = checked.isErr()
                ? List.of()
                : terminal.require(checked, CommandExit.FINDING).warnings();
        boolean ok = problems.isEmpty() && (!strict || warnings.isEmpty());
        if (json) {
            ObjectNode result = JsonNodeFactory.instance.objectNode().put("ok", ok);
            addAll(problems, result.putArray("problems"));
            addAll(warnings, result.putArray("warnings"));
            terminal.print(result);
        } else {
            problems.forEach(problem -> terminal.print("problem  " + problem));
            warnings.forEach(warning -> terminal.print("warning  " + warning));
            terminal.print(contract.name() + ": " + Terminal.count(problems.size(), "problem")
                    + (problems.isEmpty() ? ", " + Terminal.count(warnings.size(), "warning") : ""));
        }
        return ok ? CommandExit.FINE : CommandExit.FINDING;
    }

    private static void addAll(List<Problem> problems, ArrayNode array) {
        problems.forEach(
                problem -> array.addObject().put("field", problem.field()).put("message", problem.message()));
    }
}
