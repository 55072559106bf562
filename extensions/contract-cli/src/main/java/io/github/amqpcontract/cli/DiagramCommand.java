package io.github.amqpcontract.cli;

import io.github.amqpcontract.tools.Diagram;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "diagram",
        description = "Prints a Mermaid flowchart of a contract's routes, exchanges, queues, retries and dead letters.")
final class DiagramCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    DiagramCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        terminal.out().print(terminal.require(Diagram.mermaid(classPath.load(name, terminal)), CommandExit.FINDING));
        return CommandExit.FINE;
    }
}
