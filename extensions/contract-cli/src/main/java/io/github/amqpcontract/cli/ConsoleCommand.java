package io.github.amqpcontract.cli;

import io.github.amqpcontract.console.WebConsole;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "console", description = "Serves a web console: the contract's queues, messages and dead letters.")
final class ConsoleCommand implements Callable<Integer> {
    private static final String DATABASE_VARIABLE = "AMQP_CONTRACT_DATABASE";

    private final Terminal terminal;

    @Parameters(paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String contract = "";

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private BrokerOption broker = new BrokerOption();

    @Mixin
    private ManagementOption management = new ManagementOption();

    @Option(names = "--port", paramLabel = "N", description = "The port to listen on. Default: any free one.")
    private int port;

    @Option(names = "--read-only", description = "Refuse to send, replay and discard.")
    private boolean readOnly;

    @Option(names = "--reveal", description = "Show and search sensitive values, and let their letters be edited.")
    private boolean reveal;

    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "Also show this database's outbox and workflows. A JDBC URL, whose driver is on --classpath."
                    + " Default: " + DATABASE_VARIABLE + " from the environment.")
    private @Nullable String database;

    @Option(
            names = "--deployed",
            paramLabel = "DIR",
            description = "Also name who publishes and handles, from this folder of deployed services.")
    private @Nullable Path deployed;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Default: 127.0.0.1. For any other, put TLS in front.")
    private @Nullable String address;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            description = "Also answer under this host name, such as a proxy's; may be repeated.")
    private List<String> hostNames = new ArrayList<>();

    ConsoleCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, SQLException {
        WebConsole.Builder options = WebConsole.builder(
                        classPath.loadAsDeployed(contract, terminal), broker.connections(terminal, "console"))
                .port(port)
                .readOnly(readOnly)
                .reveal(reveal)
                .deployed(deployed)
                .database(dataSource())
                .management(management.api(terminal, broker).orElse(null))
                .onChange(change -> terminal.complain(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + change));
        hostNames.forEach(options::allowHost);
        if (address != null) {
            options.listen(address);
            terminal.complain("The console speaks plain HTTP. If others can reach " + address + ", put TLS in front.");
        }
        try (ShutdownInterrupt unused = new ShutdownInterrupt();
                WebConsole console = terminal.require(options.start(), CommandExit.MISUSE)) {
            terminal.print(console.link().toString());
            terminal.complain("Open that link, and share it only as you would a password. Ctrl-C stops the console.");
            new CountDownLatch(1).await();
        } catch (InterruptedException stopped) {
            // This is how the command ends.
        }
        return CommandExit.FINE;
    }

    /** Call it after the contract has been loaded, which makes the user's class path the thread's. */
    private @Nullable DataSource dataSource() throws SQLException {
        String url = database == null ? terminal.variable(DATABASE_VARIABLE).orElse(null) : database;
        return url == null
                ? null
                : DriverDataSource.of(url, Thread.currentThread().getContextClassLoader())
                        .orElseThrow(
                                () -> terminal.misuse(
                                        "No JDBC driver takes the database's URL. Check it, and add the driver's jar to --classpath."));
    }
}
