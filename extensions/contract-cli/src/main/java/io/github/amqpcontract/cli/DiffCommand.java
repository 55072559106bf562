package io.github.amqpcontract.cli;

import io.github.amqpcontract.tools.Baseline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "diff", description = "Names each change that would break a rolling deploy, and whom it breaks.")
final class DiffCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            arity = "1..*",
            paramLabel = "OLD... CLASS",
            hideParamSyntax = true,
            description = "The document from asyncapi of each release that may still run, as JSON or YAML. "
                    + ClassPathOption.CLASS)
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--stored",
            paramLabel = "FILE",
            description =
                    "The document of a release that no longer runs, but whose messages may be kept; may be repeated.")
    private List<Path> stored = new ArrayList<>();

    @Mixin
    private ClassPathOption classPath = new ClassPathOption();

    @Mixin
    private ChangeReport report = new ChangeReport();

    DiffCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        int last = arguments.size() - 1;
        Baseline baseline = Stream.concat(
                        arguments.subList(0, last).stream().map(Path::of).map(this::read),
                        stored.stream().map(this::read).map(Baseline::stored))
                .reduce(Baseline::and)
                .orElseThrow(() -> terminal.misuse("Give the released contract's document, and then the CLASS."));
        return report.print(
                terminal.require(baseline.diff(classPath.load(arguments.get(last), terminal)), CommandExit.FINDING),
                terminal);
    }

    private Baseline read(Path file) {
        return terminal.require(Baseline.read(file), CommandExit.MISUSE);
    }
}
