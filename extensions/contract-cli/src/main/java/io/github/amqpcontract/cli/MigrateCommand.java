package io.github.amqpcontract.cli;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.migrate.Migration;
import io.github.amqpcontract.migrate.MigrationReport;
import io.github.amqpcontract.tools.ManagementApi;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        description = "Switches a running system from each replaced queue to its successor, and deletes the old one."
                + " It can be stopped at any point, and run again.")
final class MigrateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private BrokerOption broker = new BrokerOption();

    @Mixin
    private ManagementOption management = new ManagementOption();

    @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Do not ask.")
    private boolean yes;

    @Option(
            names = "--retire",
            description = "Also delete the old queues that commands or RPCs address by name."
                    + " Every publisher to them must know the new queue.")
    private boolean retire;

    MigrateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        ManagementApi api = management
                .api(terminal, broker)
                .orElseThrow(() ->
                        terminal.misuse("There is no management API. Set AMQP_MANAGEMENT_URL, or pass --management."));
        Contract contract = classPath.loadAsDeployed(name, terminal);
        Migration given = Migration.of(contract, broker.connections(terminal, "migrate"), api)
                .onProgress(this::show);
        Migration migration = retire ? given.retire() : given;

        MigrationReport plan = terminal.require(migration.plan(), CommandExit.FINDING);
        for (int step = 0; step < plan.steps().size(); step++) {
            show((step + 1) + ". " + plan.steps().get(step));
        }
        plan.notes().forEach(note -> show("Note: " + note));
        if (plan.steps().isEmpty()) {
            show(contract.name() + ": nothing is left to migrate in " + api + ".");
        } else if (!dryRun) {
            run(migration, plan, api);
            show(contract.name() + ": migrated.");
        }
        return CommandExit.FINE;
    }

    private void run(Migration migration, MigrationReport plan, ManagementApi api) throws IOException {
        if (!yes && !terminal.confirm("Do this in " + api + "?")) {
            terminal.complain("Nothing was changed. Answer y, or pass --yes.");
            throw new CommandExit(CommandExit.FINDING);
        }
        terminal.require(migration.run(), CommandExit.FINDING).notes().stream()
                .filter(note -> !plan.notes().contains(note))
                .forEach(note -> show("Note: " + note));
    }

    /** At once, since a step can take long. */
    private void show(String line) {
        terminal.print(line);
        terminal.out().flush();
    }
}
