package io.github.amqpcontract.soak;

import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.environment.FaultKind;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.environment.SoakScenario;
import io.github.amqpcontract.soak.jobs.JobScenario;
import io.github.amqpcontract.soak.migration.MigrationScenario;
import io.github.amqpcontract.soak.transfers.SoakDatabase;
import io.github.amqpcontract.soak.transfers.TransferScenario;
import io.github.amqpcontract.soak.workflows.TripScenario;
import io.github.amqpcontract.testkit.node.Node;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code ./run soak}. */
@Command(
        name = "./run soak",
        description =
                "Runs publishers and workers under faults on a private RabbitMQ, and checks the library's promises.",
        footer = "%nExits 0 if every promise held, 1 if not, and 2 for misuse.",
        sortOptions = false)
public final class Soak implements Callable<Integer> {
    @Option(
            names = "--outbox",
            description = "Sends money transfers through outbox and inbox, on a private database server.")
    boolean outbox;

    @Option(
            names = "--workflow",
            description = "Books trips through a workflow with timeouts, on a private database server.")
    boolean workflow;

    @Option(
            names = "--migrate",
            description = "Replaces queues of every kind under traffic, with a private database server.")
    boolean migrate;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "With --migrate: how often each queue is replaced, at least. Default: ${DEFAULT-VALUE}.")
    int rounds = 2;

    @Option(
            names = "--kills",
            paramLabel = "N",
            description = "With --migrate: kills migrate at only its first N steps in a round. Default: at all.")
    int kills = Integer.MAX_VALUE;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "With --outbox, --workflow or --migrate: postgresql, mysql or mariadb. Default: postgresql.")
    @Nullable
    SoakDatabase database;

    @Option(names = "--seconds", paramLabel = "N", description = "How long faults go on. Default: ${DEFAULT-VALUE}.")
    int seconds = 60;

    @Option(
            names = "--min-faults",
            paramLabel = "N",
            description = "Goes on past that time until there have been so many.")
    int leastFaults;

    @Option(names = "--seed", paramLabel = "S", description = "Fixes the schedule of faults. Default: a random one.")
    long seed = ThreadLocalRandom.current().nextLong(1_000_000);

    @Option(names = "--nodes", paramLabel = "1|3", description = "The cluster's size. Default: ${DEFAULT-VALUE}.")
    int nodes = 1;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Messages a second. Default: 3000, 500 with a database, or 120 with --migrate.")
    @Nullable
    Integer rate;

    @Option(
            names = "--faults",
            paramLabel = "KIND[=N]",
            split = ",",
            mapFallbackValue = Option.NULL_VALUE,
            description = "Only these kinds, each N times in a round if N is given. Default: all.")
    Map<String, Optional<Integer>> only = new HashMap<>();

    @Option(
            names = "--plant",
            paramLabel = "BUG",
            split = ",",
            description = "Breaks a promise on purpose, to test the checker: ack_before_handler or ok_before_confirm."
                    + " With --outbox also forget_ids. Without it also reject_healthy, retry_finished, ignore_order,"
                    + " skip_in_stream or swap_replies.")
    Set<PlantedBug> bugs = EnumSet.noneOf(PlantedBug.class);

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
        require(only.values().stream().allMatch(times -> times.orElse(1) > 0), "--faults takes N from 1.");
        require(seconds > 0, "--seconds must be at least 1.");
        int leastRate = migrate ? 12 : 100;
        require(rate == null || rate >= leastRate, "--rate must be at least " + leastRate + ".");
        long modes =
                Stream.of(outbox, workflow, migrate).filter(chosen -> chosen).count();
        require(modes <= 1, "Choose one of --outbox, --workflow and --migrate.");
        require(rounds > 0, "--rounds must be at least 1.");
        require(!migrate || MigrationScenario.BUGS.containsAll(bugs), "With --migrate, --plant takes forget_ids.");
        require(modes > 0 || database == null, "--database needs --outbox, --workflow or --migrate.");
        require(!workflow || TripScenario.BUGS.containsAll(bugs), "With --workflow, --plant takes forget_ids.");
        require(modes > 0 || !bugs.contains(PlantedBug.FORGET_IDS), "--plant forget_ids needs --outbox.");
        require(
                !outbox || TransferScenario.BUGS.containsAll(bugs),
                "With --outbox, --plant takes ack_before_handler, ok_before_confirm or forget_ids.");
        System.err.println("Starting " + nodes + " RabbitMQ node(s). The seed is " + seed + ".");
        try (var environment = new SoakEnvironment(nodes, bugs)) {
            boolean passed = false;
            try {
                passed = soak(environment, scenario());
            } finally {
                if (!passed) {
                    System.err.println("The journals and logs are kept in " + environment.keepEvidence());
                }
            }
            return passed ? 0 : 1;
        }
    }

    private SoakScenario scenario() {
        if (migrate) {
            return new MigrationScenario(
                    Objects.requireNonNullElse(database, SoakDatabase.POSTGRESQL),
                    rate == null ? 120 : rate,
                    rounds,
                    kills);
        }
        if (workflow) {
            return new TripScenario(
                    Objects.requireNonNullElse(database, SoakDatabase.POSTGRESQL), rate == null ? 500 : rate);
        }
        return outbox
                ? new TransferScenario(
                        Objects.requireNonNullElse(database, SoakDatabase.POSTGRESQL), rate == null ? 500 : rate)
                : new JobScenario(rate == null ? 3000 : rate);
    }

    private boolean soak(SoakEnvironment environment, SoakScenario scenario) throws Exception {
        String version =
                environment.nodes().get(0).eval("rabbit_misc:version()").replace("\"", "");
        scenario.start(environment);
        var loop = new FaultLoop(environment);
        loop.run(
                new FaultSchedule(chosen(scenario.faults(environment)), seed),
                Duration.ofSeconds(seconds),
                leastFaults);

        System.err.println("Draining and checking.");
        environment.nodes().forEach(Node::start);
        SoakOutcome outcome = scenario.finish(environment);

        System.out.printf(
                "RabbitMQ %s, %d node(s), %d s, seed %d%n",
                version, nodes, loop.elapsed().toSeconds(), seed);
        loop.notes().forEach(System.out::println);
        outcome.notes().forEach(System.out::println);
        environment.children().forEach(child -> System.out.println(child.resources()));
        outcome.violations().forEach(violation -> System.out.println("FAILED: " + violation));
        System.out.println("faults=" + loop.faults() + " confirmed=" + outcome.confirmed() + " ambiguous="
                + outcome.ambiguous() + " lost=" + outcome.lost() + " repeated=" + outcome.repeated()
                + " slowest_recovery_ms=" + loop.slowestRecoveryMillis() + " healthy_dead=" + outcome.healthyDead());
        return outcome.violations().isEmpty();
    }

    private List<FaultKind> chosen(List<FaultKind> all) {
        List<String> names = all.stream().map(FaultKind::name).toList();
        require(names.containsAll(only.keySet()), "--faults takes some of " + names + ".");
        return all.stream()
                .filter(kind -> only.isEmpty() || only.containsKey(kind.name()))
                .map(kind -> kind.weighted(
                        only.getOrDefault(kind.name(), Optional.empty()).orElse(kind.weight())))
                .toList();
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(new CommandLine(new Soak()), otherwise);
        }
    }
}
