package io.github.amqpcontract.cli;

import io.github.amqpcontract.tools.Fleet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "can-deploy",
        description = "Names each deployed service that this release would break, or be broken by.")
final class CanDeployCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Option(
            names = "--deployed",
            paramLabel = "DIR",
            required = true,
            description = "The folder in which each deploy saves its document from asyncapi --service.")
    private Path deployed = Path.of("");

    @Mixin
    private ServiceRoleOptions service = new ServiceRoleOptions();

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private ChangeReport report = new ChangeReport();

    CanDeployCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (!service.isGiven()) {
            throw terminal.misuse("Name the service that you deploy with --service.");
        }
        Fleet fleet = terminal.require(Fleet.read(deployed), CommandExit.MISUSE);
        return report.print(
                terminal.require(fleet.canDeploy(service.document(name, classPath, terminal)), CommandExit.MISUSE),
                terminal);
    }
}
