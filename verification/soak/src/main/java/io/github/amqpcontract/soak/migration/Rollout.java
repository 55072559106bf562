package io.github.amqpcontract.soak.migration;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.migrate.Migration;
import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.tools.ManagementApi;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** What an operator does to replace every queue, one action at a time, so that faults can come between any two. */
final class Rollout {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int MOST_FAILED_RUNS = 20;

    private interface Action {
        /** False if it has to be done again. */
        boolean run() throws Exception;
    }

    private final SoakEnvironment environment;
    private final String management;
    private final List<ChildProcess> workers;
    private final List<ChildProcess> service;
    private final ChildProcess otherTeam;
    private final int mostKills;
    private final Deque<Action> actions = new ArrayDeque<>();
    private int rounds;
    private int kills;
    private int failedRuns;

    Rollout(
            SoakEnvironment environment,
            String management,
            List<ChildProcess> workers,
            ChildProcess ownPublisher,
            ChildProcess otherTeam,
            int mostKills) {
        this.mostKills = mostKills;
        this.environment = environment;
        this.management = management;
        this.workers = workers;
        this.service = Stream.concat(workers.stream(), Stream.of(ownPublisher)).toList();
        this.otherTeam = otherTeam;
    }

    /** Takes the next action, which may be the first of a new round. */
    void advance() throws Exception {
        if (actions.isEmpty()) {
            planRound();
        }
        environment.nodes().forEach(Node::start);
        if (actions.element().run()) {
            actions.remove();
        }
    }

    /** Ends the round that is under way, and goes on until there have been so many. */
    void finish(int leastRounds) throws Exception {
        while (!actions.isEmpty() || rounds < leastRounds) {
            advance();
        }
    }

    /** Between rounds. */
    Release release() {
        return new Release(2 * rounds);
    }

    String summary() {
        return "rounds of replacing every queue: " + rounds + ", runs of migrate killed: " + kills
                + ", ended by a fault: " + failedRuns;
    }

    private void planRound() throws IOException {
        Release before = release();
        Release during = new Release(before.number() + 1);
        rounds++;
        Path halts = Files.createDirectory(environment.folder().resolve("halts-" + rounds));
        actions.addAll(List.of(
                () -> deploy(during, service),
                () -> deploy(before, service),
                () -> deploy(during, service.subList(1, service.size())) && awaitRefusal(during),
                () -> deploy(during, service.subList(0, 1)),
                () -> command(ChildCommand.WORK_SLOWLY, workers),
                () -> migrateUntilSwitched(during, halts),
                () -> command(ChildCommand.WORK_NORMALLY, workers),
                () -> migrate(during, halts, false),
                () -> deploy(during, List.of(otherTeam)),
                () -> migrate(during, halts, true),
                () -> declareAgain(before),
                () -> migrate(during, halts, false),
                () -> deploy(release(), service) && deploy(release(), List.of(otherTeam))));
    }

    private boolean deploy(Release release, List<ChildProcess> processes) throws IOException, InterruptedException {
        for (ChildProcess process : processes) {
            release.giveTo(environment.folder(), process.name());
            process.command(ChildCommand.RESTART);
        }
        return true;
    }

    private static boolean command(ChildCommand command, List<ChildProcess> processes)
            throws IOException, InterruptedException {
        for (ChildProcess process : processes) {
            process.command(command);
        }
        return true;
    }

    private boolean awaitRefusal(Release release) throws InterruptedException {
        Migration migration = Migration.of(
                release.contract(),
                Connections.builder().uri(environment.directUri()).build(),
                ManagementApi.at(management));
        environment.await(
                "migrate to refuse the worker that is not deployed",
                PATIENCE,
                () -> String.valueOf(migration.plan()).contains("do not know"));
        return true;
    }

    /** The workers are slow meanwhile, so that the old queues have a backlog which the new ones could overtake. */
    private boolean migrateUntilSwitched(Release release, Path halts) throws IOException, InterruptedException {
        return migrate(release, halts, false) || Files.exists(halts.resolve("Waiting"));
    }

    private boolean migrate(Release release, Path halts, boolean retires) throws IOException, InterruptedException {
        Path log = environment.folder().resolve("migrate.log");
        Process process = environment
                .sandbox()
                .start(new ProcessBuilder(ChildProcess.java(
                                List.of(),
                                MigrateProcess.class,
                                List.of(
                                        Integer.toString(release.number()),
                                        environment.directUri(),
                                        management,
                                        halts.toString(),
                                        Boolean.toString(retires),
                                        Boolean.toString(kills < (long) mostKills * rounds))))
                        .redirectError(Redirect.appendTo(log.toFile())));
        environment.await("migrate to end", PATIENCE, () -> !process.isAlive());
        List<String> lines = Files.readAllLines(log);
        System.err.println(
                (process.exitValue() == ChildRuntime.HALTED ? "migrate was killed after: " : "migrate ended: ")
                        + lines.get(lines.size() - 1));
        if (process.exitValue() == ChildRuntime.HALTED) {
            kills++;
        } else if (process.exitValue() != 0 && ++failedRuns > MOST_FAILED_RUNS * rounds) {
            throw new IllegalStateException("migrate keeps failing. See migrate.log.");
        }
        return process.exitValue() == 0;
    }

    /** A stale process starts, and gives the old queues their bindings back. */
    private boolean declareAgain(Release stale) {
        return Client.builder(stale.contract())
                .uri(environment.directUri())
                .connect()
                .map(client -> {
                    client.close();
                    return true;
                })
                .isOk();
    }
}
