package io.github.amqpcontract.cli;

import io.github.amqpcontract.Topology;
import io.github.amqpcontract.cli.verify.MessageFiles;
import io.github.amqpcontract.cli.verify.TrafficCopy;
import io.github.amqpcontract.cli.verify.TrafficSubject;
import io.github.amqpcontract.cli.verify.TrafficTally;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.tools.ManagementApi;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Says whether real messages pass a contract: copies of live ones, or saved ones.")
final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "CLASS", description = ClassPathOption.CLASS)
    private String name = "";

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "Files or folders of saved messages, to read in place of a broker.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private BrokerOption broker = new BrokerOption();

    @Mixin
    private ManagementOption management = new ManagementOption();

    @Option(names = "--seconds", paramLabel = "N", description = "How long to copy live messages. Default: 30.")
    private int seconds = 30;

    @Option(
            names = "--source",
            paramLabel = "NAME",
            description = "Only this source, by its field or queue. Each FILE is then one message's body.")
    private @Nullable String source;

    @Option(
            names = "--bind-all",
            description =
                    "Bind patterns that no queue has yet, too. Meanwhile, a message that only they match is Ok to its"
                            + " publisher, misses the alternate exchange, and is lost.")
    private boolean bindAll;

    @Option(names = "--show-values", description = "Show a message for each issue, with its payload.")
    private boolean showValues;

    @Option(names = "--reveal", description = "With --show-values, show sensitive values too.")
    private boolean reveal;

    @Option(
            names = "--message-version",
            paramLabel = "N",
            description = "The version of the bodies that --source reads from files. Default: 1, as with no header.")
    private int messageVersion = 1;

    @Option(
            names = "--strict",
            description =
                    "It is a finding too if a field is unknown, a source had no message, or a saved message has no source.")
    private boolean strict;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (seconds < 1) {
            throw terminal.misuse("--seconds must be at least 1.");
        }
        if (messageVersion < 1 || (messageVersion > 1 && (source == null || files.isEmpty()))) {
            throw terminal.misuse("--message-version is a number from 1, for files of bodies with --source.");
        }
        Topology topology =
                terminal.require(classPath.loadAsDeployed(name, terminal).check(), CommandExit.FINDING);
        List<TrafficTally> tallies = chosen(TrafficSubject.of(topology)).stream()
                .map(subject -> new TrafficTally(subject, showValues, reveal))
                .toList();
        try (ShutdownInterrupt unused = new ShutdownInterrupt()) {
            long unmatched = 0;
            if (files.isEmpty()) {
                copy(tallies);
            } else if (source == null) {
                unmatched = MessageFiles.readMessages(files, tallies);
            } else {
                MessageFiles.readBodies(files, messageVersion, tallies.get(0));
            }
            TrafficReport report =
                    new TrafficReport(tallies.stream().map(TrafficTally::report).toList(), unmatched, strict);
            if (json) {
                terminal.print(report.json());
            } else {
                report.lines().forEach(terminal::print);
            }
            terminal.out().flush();
            return report.isOk() ? CommandExit.FINE : CommandExit.FINDING;
        } catch (IOException failure) {
            throw terminal.misuse(Objects.toString(failure.getMessage(), failure.toString()));
        }
    }

    private List<TrafficSubject> chosen(List<TrafficSubject> all) {
        String wanted = source;
        List<TrafficSubject> chosen = all.stream()
                .filter(subject -> wanted == null || subject.isCalled(wanted))
                .toList();
        if (wanted != null && chosen.size() != 1) {
            throw terminal.misuse("--source must name one of these: "
                    + all.stream().map(TrafficSubject::name).collect(Collectors.joining(", ")));
        }
        return chosen;
    }

    private void copy(List<TrafficTally> tallies) throws IOException {
        Connections connections = broker.connections(terminal, "verify");
        Optional<ManagementApi> api = management.api(terminal, broker);
        if (api.isEmpty() && !bindAll) {
            throw terminal.misuse(
                    "Copying live messages needs --management URL or AMQP_MANAGEMENT_URL. Only the management"
                            + " API shows the broker's bindings, and a binding that no queue has would lose messages."
                            + " Without it, give files of saved messages.");
        }
        try (TrafficCopy copy =
                new TrafficCopy(connections, terminal.require(PlainChannel.open(connections), CommandExit.MISUSE))) {
            if (bindAll) {
                terminal.complain(
                        "Warning: until this ends, a message that only its bindings match is Ok to its publisher,"
                                + " misses the alternate exchange, and is lost.");
                copy.bindAll(tallies);
            } else {
                copy.bindWithin(tallies, terminal.require(api.orElseThrow().bindings(), CommandExit.MISUSE));
            }
            terminal.complain("Copying messages for " + Terminal.count(seconds, "second") + ".");
            copy.await(Duration.ofSeconds(seconds));
        }
    }
}
