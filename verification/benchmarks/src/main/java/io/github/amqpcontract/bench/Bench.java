package io.github.amqpcontract.bench;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.BenchSettings;
import io.github.amqpcontract.bench.measure.ReportSection;
import io.github.amqpcontract.bench.sections.BatchSection;
import io.github.amqpcontract.bench.sections.CodecCost;
import io.github.amqpcontract.bench.sections.CommandLineSection;
import io.github.amqpcontract.bench.sections.DelaySection;
import io.github.amqpcontract.bench.sections.Floors;
import io.github.amqpcontract.bench.sections.LatencySection;
import io.github.amqpcontract.bench.sections.OutageSection;
import io.github.amqpcontract.bench.sections.OutboxDrain;
import io.github.amqpcontract.bench.sections.PartitionSection;
import io.github.amqpcontract.bench.sections.RoundTrips;
import io.github.amqpcontract.bench.sections.ScalingSection;
import io.github.amqpcontract.bench.sections.StartupSection;
import io.github.amqpcontract.bench.sections.ThroughputSections;
import io.github.amqpcontract.bench.sections.WideSection;
import io.github.amqpcontract.bench.sections.WorkflowSection;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code ./run bench}. */
@Command(
        name = "./run bench",
        description = "Measures this library beside plain amqp-client and Spring AMQP, on a private RabbitMQ.",
        footer = "%nPrints Markdown. Exits 1 if a message went missing, and 2 for misuse.",
        sortOptions = false)
public final class Bench implements Callable<Integer> {
    private static final String ALL = "all";

    @Parameters(
            paramLabel = "SECTION",
            completionCandidates = Names.class,
            description = "Some of ${COMPLETION-CANDIDATES}. Default: main.")
    List<String> chosen = List.of("main");

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds after the warm-up. Default: ${DEFAULT-VALUE}.")
    int rounds = 5;

    @Option(names = "--scale", paramLabel = "X", description = "Multiplies the messages in a round. Default: 1.")
    double scale = 1;

    @Option(names = "--rows", paramLabel = "REGEX", description = "Only the rows whose name holds a match.")
    Pattern rows = BenchSettings.ANY;

    @Option(names = "--peers", paramLabel = "REGEX", description = "Only the columns whose name holds a match.")
    Pattern peers = BenchSettings.ANY;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draws the main table there, as SVG.")
    @Nullable
    Path chart;

    @Option(names = "--testkit-broker", description = "Starts the broker as the testkit does, with unbound schedulers.")
    boolean testkitBroker;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    boolean help;

    static Map<String, ReportSection> sections() {
        Map<String, ReportSection> sections = new LinkedHashMap<>();
        sections.put("floors", Floors::run);
        sections.put("wide", WideSection::run);
        sections.put("commands", CommandLineSection::run);
        sections.put("main", ThroughputSections::headline);
        sections.put("classic", ThroughputSections::classic);
        sections.put("threads", ThroughputSections::threads);
        sections.put("large", ThroughputSections::large);
        sections.put("retry", ThroughputSections::retryStorm);
        sections.put("spring", ThroughputSections::springContainers);
        sections.put("latency", LatencySection::run);
        sections.put("rpc", RoundTrips::run);
        sections.put("scaling", ScalingSection::run);
        sections.put("outbox", OutboxDrain::run);
        sections.put("workflow", WorkflowSection::run);
        sections.put("startup", StartupSection::run);
        sections.put("delays", DelaySection::run);
        sections.put("batches", BatchSection::run);
        sections.put("outage", OutageSection::run);
        sections.put("partitions", PartitionSection::run);
        sections.put("codec", CodecCost::run);
        return sections;
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(sections().keySet().stream(), Stream.of(ALL)).iterator();
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Map<String, ReportSection> sections = sections();
        if (!chosen.equals(List.of(ALL))) {
            require(sections.keySet().containsAll(chosen), "Name some of " + sections.keySet() + ", or all.");
            sections.keySet().retainAll(chosen);
        }
        require(rounds > 0, "--rounds must be at least 1.");
        require(scale > 0 && scale <= 20, "--scale must be above 0, and at most 20.");
        require(chart == null || sections.containsKey("main"), "--chart needs the section main.");

        System.err.println("Starting RabbitMQ.");
        Consumer<String> report = System.out::println;
        try (var bench =
                new BenchEnvironment(new BenchSettings(rounds, scale, rows, peers, chart, testkitBroker), report)) {
            bench.print(bench.conditions());
            for (Map.Entry<String, ReportSection> section : sections.entrySet()) {
                long start = System.nanoTime();
                section.getValue().run(bench);
                System.err.printf("Section %s took %.0f s.%n", section.getKey(), (System.nanoTime() - start) / 1e9);
            }
        }
        return 0;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(new CommandLine(new Bench()), otherwise);
        }
    }
}
