package io.github.amqpcontract.cli;

import io.github.amqpcontract.dlq.QueueRenewal;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "renew",
        description =
                "Uses a contract's wait, delay and dead-letter queues once, so that an expires policy spares them,"
                        + " and sends stranded delayed messages on.")
final class RenewCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private BrokerOption broker = new BrokerOption();

    RenewCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        QueueRenewal renewal =
                QueueRenewal.of(broker.connections(terminal, "renew"), classPath.loadAsDeployed(name, terminal));
        List<String> renewed = terminal.require(renewal.renew(), CommandExit.FINDING);
        terminal.print(Terminal.count(renewed.size(), "queue") + " renewed");
        return CommandExit.FINE;
    }
}
