package io.github.amqpcontract.soak;

import io.github.amqpcontract.soak.check.Tally;
import io.github.amqpcontract.soak.jobs.JobScenario;
import io.github.amqpcontract.soak.rig.Disruption;
import io.github.amqpcontract.soak.rig.Plant;
import io.github.amqpcontract.soak.rig.Rig;
import io.github.amqpcontract.soak.rig.Scenario;
import io.github.amqpcontract.soak.transfers.TransferScenario;
import io.github.amqpcontract.testkit.node.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code ./run soak}. */
@Command(
        name = "./run soak",
        description =
                "Runs publishers and workers under faults on a private RabbitMQ, and checks that nothing is lost.",
        footer = "%nExits 0 if every promise held, 1 if not, and 2 for misuse.",
        sortOptions = false)
public final class Soak implements Callable<Integer> {
    @Option(
            names = "--outbox",
            description = "Sends money transfers through outbox and inbox, on a private PostgreSQL.")
    boolean outbox;

    @Option(names = "--seconds", paramLabel = "N", description = "How long faults go on. Default: ${DEFAULT-VALUE}.")
    int seconds = 60;

    @Option(names = "--seed", paramLabel = "S", description = "Fixes the schedule of faults. Default: a random one.")
    long seed = ThreadLocalRandom.current().nextLong(1_000_000);

    @Option(names = "--nodes", paramLabel = "1|3", description = "The cluster's size. Default: ${DEFAULT-VALUE}.")
    int nodes = 1;

    @Option(names = "--rate", paramLabel = "N", description = "Messages a second. Default: 3000, or 500 with --outbox.")
    @Nullable
    Integer rate;

    @Option(names = "--faults", paramLabel = "KIND", split = ",", description = "Only these kinds. Default: all.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--plant",
            paramLabel = "BUG",
            description = "Loses messages on purpose, to test the checker: ack_before_handler or ok_before_confirm."
                    + " With --outbox, forget_ids repeats them.")
    Plant plant = Plant.NONE;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Soak())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        require(nodes == 1 || nodes == 3, "--nodes must be 1 or 3.");
        require(seconds > 0, "--seconds must be at least 1.");
        require(rate == null || rate >= 100, "--rate must be at least 100.");
        require(outbox || plant != Plant.FORGET_IDS, "--plant forget_ids needs --outbox.");
        System.err.println("Starting " + nodes + " RabbitMQ node(s). The seed is " + seed + ".");
        try (var rig = new Rig(nodes)) {
            boolean passed = false;
            try {
                passed = soak(rig, scenario());
            } finally {
                if (!passed) {
                    System.err.println("The journals and logs are kept in " + rig.keepEvidence());
                }
            }
            return passed ? 0 : 1;
        }
    }

    private Scenario scenario() {
        return outbox
                ? new TransferScenario(rate == null ? 500 : rate, plant)
                : new JobScenario(rate == null ? 3000 : rate, plant);
    }

    private boolean soak(Rig rig, Scenario scenario) throws Exception {
        String version = rig.nodes().get(0).eval("rabbit_misc:version()").replace("\"", "");
        scenario.start(rig);
        var trial = new Trial(rig);
        trial.run(new Schedule(chosen(scenario.disruptions(rig)), seed), Duration.ofSeconds(seconds));

        System.err.println("Draining and checking.");
        rig.nodes().forEach(Node::start);
        Tally tally = scenario.finish(rig);

        System.out.printf("RabbitMQ %s, %d node(s), %d s, seed %d%n", version, nodes, seconds, seed);
        trial.notes().forEach(System.out::println);
        tally.notes().forEach(System.out::println);
        rig.children().forEach(child -> System.out.println(child.vitals()));
        tally.violations().forEach(violation -> System.out.println("FAILED: " + violation));
        System.out.println("faults=" + trial.faults() + " confirmed=" + tally.confirmed() + " ambiguous="
                + tally.ambiguous() + " lost=" + tally.lost() + " repeated=" + tally.repeated()
                + " slowest_recovery_ms=" + trial.slowestRecoveryMillis());
        return tally.violations().isEmpty();
    }

    private List<Disruption> chosen(List<Disruption> all) {
        List<String> names = all.stream().map(Disruption::name).toList();
        require(names.containsAll(only), "--faults takes some of " + names + ".");
        return all.stream()
                .filter(kind -> only.isEmpty() || only.contains(kind.name()))
                .toList();
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(new CommandLine(new Soak()), otherwise);
        }
    }
}
