package io.github.amqpcontract.matrix;

import io.github.amqpcontract.packaging.LinkedRepository;
import io.github.amqpcontract.packaging.OutsideProject;
import io.github.amqpcontract.packaging.OutsideProject.CommandOutcome;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds one row's service, runs it in a virtual host of its own, and judges what happened. */
final class RowRun {
    /** Stands for the service's class path among a row's launch arguments. */
    static final String CLASS_PATH = "CLASS_PATH";

    /** The build option that, followed by a version, chooses Spring Boot. */
    static final String BOOT_OPTION = "-Dboot.version=";

    private static final String PASSED = "The scenario passed.";
    private static final int REJECTED_PARCELS = 10;

    /** How long the plain service keeps trying in an outage. */
    private static final Duration CONNECT_TIMEOUT = Duration.ofMinutes(2);

    private final MatrixRow row;
    private final LinkedRepository repository;
    private final StringBuilder log = new StringBuilder();
    private ResolvedVersions resolved = ResolvedVersions.of("");

    /** A report has a problem if the row failed. Its log holds the output of the build and of the service. */
    record RowReport(ResolvedVersions resolved, Optional<String> problem, String log) {}

    private RowRun(MatrixRow row, LinkedRepository repository) {
        this.row = row;
        this.repository = repository;
    }

    static RowReport run(MatrixRow row, LinkedRepository repository) throws IOException, InterruptedException {
        RowRun run = new RowRun(row, repository);
        List<Path> sources = row.sources().stream()
                .map(BuildFacts.MODULE.resolve("services")::resolve)
                .toList();
        try (OutsideProject project = new OutsideProject(sources)) {
            Optional<String> problem = run.build(project);
            if (problem.isEmpty()) {
                problem = run.launch(project);
            }
            return new RowReport(run.resolved, problem, run.log.toString());
        }
    }

    private Optional<String> build(OutsideProject project) throws IOException, InterruptedException {
        chooseParent(project);
        if (!logged(project, row.tool().command(repository, row.options())).succeeded()) {
            return Optional.of("The build or its tests failed.");
        }
        Path tests = project.file("target/test.classpath");
        resolved = ResolvedVersions.of(libraries(project) + (Files.exists(tests) ? Files.readString(tests) : ""));
        if (!row.sources().contains("kotlin") && libraries(project).contains("kotlin-")) {
            return Optional.of("A service with no Kotlin has gained a Kotlin library.");
        }
        return row.versions().stream()
                .filter(wanted -> !resolved.has(wanted))
                .map(wanted -> "The build did not resolve " + wanted + ".")
                .findFirst();
    }

    /** Maven takes no property for a parent's version, so the option's value is written into the POM. */
    private void chooseParent(OutsideProject project) throws IOException {
        Path pom = project.file("pom.xml");
        for (String option : row.options()) {
            if (option.startsWith(BOOT_OPTION)) {
                String version = option.substring(BOOT_OPTION.length());
                Files.writeString(pom, Files.readString(pom).replace("${boot.version}", version));
            }
        }
    }

    private Optional<String> launch(OutsideProject project) throws IOException, InterruptedException {
        String classPath = "target/classes" + File.pathSeparator + libraries(project);
        try (TestBroker broker = TestBroker.open()) {
            List<String> command = new ArrayList<>(List.of(OutsideProject.JAVA));
            row.launch().forEach(word -> command.add(word.equals(CLASS_PATH) ? classPath : word));
            command.add(broker.directUri());
            long start = System.nanoTime();
            CommandOutcome service = logged(project, command);
            Duration taken = Duration.ofNanos(System.nanoTime() - start);
            return row.refusal().isEmpty() ? problemWithWork(service, broker) : problemWithRefusal(service, taken);
        }
    }

    private static Optional<String> problemWithWork(CommandOutcome service, TestBroker broker) {
        if (!service.succeeded() || !service.output().contains(PASSED)) {
            return Optional.of("The service failed.");
        }
        try {
            broker.awaitDepth("parcels.dlq", REJECTED_PARCELS);
            broker.awaitDepth("parcels", 0);
            return Optional.empty();
        } catch (AssertionError otherDepth) {
            return Optional.of(otherDepth.toString());
        }
    }

    /** The words must share a line, since a stack trace also names libraries and versions here and there. */
    private Optional<String> problemWithRefusal(CommandOutcome service, Duration taken) {
        boolean named =
                service.output().lines().anyMatch(line -> row.refusal().stream().allMatch(line::contains));
        boolean takenForAnOutage = taken.compareTo(CONNECT_TIMEOUT) >= 0;
        return !service.succeeded() && named && !takenForAnOutage
                ? Optional.empty()
                : Optional.of("The service did not refuse at once, with the words " + row.refusal() + ".");
    }

    private static String libraries(OutsideProject project) throws IOException {
        return Files.readString(project.file("target/runtime.classpath"));
    }

    private CommandOutcome logged(OutsideProject project, List<String> command)
            throws IOException, InterruptedException {
        CommandOutcome outcome = project.run(command);
        log.append(outcome.output());
        return outcome;
    }
}
