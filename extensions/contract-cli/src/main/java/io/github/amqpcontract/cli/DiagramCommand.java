package io.github.amqpcontract.cli;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.StateMachine;
import io.github.amqpcontract.tools.Diagram;
import io.github.amqpcontract.tools.Fleet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diagram",
        description = "Prints a Mermaid flowchart of a contract's routes, exchanges, queues, retries and dead letters.")
final class DiagramCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", arity = "0..1", description = ClassPathOption.CLASS)
    private @Nullable String name;

    @Option(
            names = "--deployed",
            paramLabel = "DIR",
            description = "Draw the services that this folder records, in place of a CLASS.")
    private @Nullable Path deployed;

    @Option(
            names = "--workflow",
            paramLabel = "NAME",
            description = "Draw the states of this workflow of the contract.")
    private @Nullable String workflow;

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    DiagramCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (deployed != null && name == null && workflow == null) {
            terminal.out()
                    .print(terminal.require(Fleet.read(deployed), CommandExit.MISUSE)
                            .mermaid());
        } else if (deployed == null && name != null) {
            Contract contract = classPath.load(name, terminal);
            terminal.out()
                    .print(
                            workflow == null
                                    ? terminal.require(Diagram.mermaid(contract), CommandExit.FINDING)
                                    : states(contract));
        } else {
            throw terminal.misuse("Give either a CLASS or --deployed.");
        }
        return CommandExit.FINE;
    }

    private String states(Contract contract) {
        List<StateMachine> workflows =
                terminal.require(contract.check(), CommandExit.FINDING).workflows();
        return workflows.stream()
                .filter(each -> each.name().equals(workflow))
                .findFirst()
                .orElseThrow(() -> terminal.misuse("The contract has no workflow \"" + workflow + "\". It has "
                        + workflows.stream().map(StateMachine::name).toList() + "."))
                .diagram();
    }
}
