package io.github.amqpcontract.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The program's entry point. */
@Command(
        name = "amqp-contract",
        description = "Checks, exports, generates and compares contracts, and handles dead letters.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Fine", "1:A finding", "2:Misuse, or the command could not run"})
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Terminal terminal =
                new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err, System.getenv());
        // What a contract's own static code prints must not end up in the result.
        System.setOut(System.err);
        System.exit(run(terminal, arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        CommandLine commands = new CommandLine(new Main())
                .addSubcommand(new CheckCommand(terminal))
                .addSubcommand(new AsyncApiCommand(terminal))
                .addSubcommand(new DiffCommand(terminal))
                .addSubcommand(new CanDeployCommand(terminal))
                .addSubcommand(new DiagramCommand(terminal))
                .addSubcommand(new GenerateCommand(terminal))
                .addSubcommand(new VerifyCommand(terminal))
                .addSubcommand(new DriftCommand(terminal))
                .addSubcommand(new MigrateCommand(terminal))
                .addSubcommand(new DlqCommand(terminal))
                .addSubcommand(new ConsoleCommand(terminal))
                .addSubcommand(new RenewCommand(terminal))
                .setExpandAtFiles(false)
                .setOut(terminal.out())
                .setParameterExceptionHandler((misuse, unused) -> explain(misuse, terminal))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof CommandExit exit) {
                        return exit.code();
                    }
                    terminal.complain(failure.toString());
                    return CommandExit.MISUSE;
                });
        int code = commands.execute(arguments);
        if (terminal.out().checkError()) {
            terminal.complain("The result could not be written in full.");
            return CommandExit.MISUSE;
        }
        return code;
    }

    private static int explain(ParameterException misuse, Terminal terminal) {
        terminal.complain(String.valueOf(misuse.getMessage()));
        if (misuse instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            terminal.complain("Did you mean " + unmatched.getSuggestions().get(0) + "?");
        }
        terminal.complain("See " + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return CommandExit.MISUSE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "amqp-contract " + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
