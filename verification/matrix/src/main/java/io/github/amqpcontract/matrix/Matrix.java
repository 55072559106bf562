package io.github.amqpcontract.matrix;

import io.github.amqpcontract.matrix.RowRun.RowReport;
import io.github.amqpcontract.packaging.LinkedRepository;
import io.github.amqpcontract.packaging.OutsideProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** {@code ./run matrix}: prints one line for each row, and exits 1 if any failed. */
public final class Matrix {
    private static final String MODULES =
            ":contract-bom,:contract-testkit,:contract-tools,:contract-kotlin,:contract-processor,:contract-spring-boot-starter";
    private static final Path LOGS = BuildFacts.MODULE.resolve("target/logs");
    private static final int LINES_OF_A_FAILURE = 60;

    private Matrix() {}

    public static void main(String[] names) throws IOException, InterruptedException {
        if (List.of(names).contains("--help")) {
            System.out.println(usage());
            return;
        }
        for (String name : names) {
            if (select(name).isEmpty()) {
                System.err.println("No row's name starts with \"" + name + "\".\n" + usage());
                System.exit(2);
            }
        }
        List<MatrixRow> rows = names.length == 0 ? MatrixRows.ALL : select(names);
        int failed = 0;
        try (LinkedRepository repository = new LinkedRepository(BuildFacts.USERS_REPOSITORY)) {
            install(repository);
            for (MatrixRow row : rows) {
                failed += passes(row, repository) ? 0 : 1;
            }
        }
        System.out.println("rows=" + rows.size() + " failed=" + failed);
        System.exit(failed == 0 ? 0 : 1);
    }

    static List<MatrixRow> select(String... beginnings) {
        return MatrixRows.ALL.stream()
                .filter(row -> Stream.of(beginnings).anyMatch(row.name()::startsWith))
                .toList();
    }

    private static String usage() {
        return "Usage: ./run matrix [ROW...]\nA name also stands for each row that starts with it. The rows are:\n  "
                + String.join(
                        "\n  ", MatrixRows.ALL.stream().map(MatrixRow::name).toList());
    }

    private static void install(LinkedRepository repository) throws IOException, InterruptedException {
        System.err.println("Installing the library into a temporary repository...");
        try (OutsideProject elsewhere = new OutsideProject(List.of())) {
            OutsideProject.CommandOutcome install = elsewhere.run(List.of(
                    "mvn",
                    "--batch-mode",
                    "--quiet",
                    "--file=" + BuildFacts.CHECKOUT.resolve("pom.xml"),
                    "--projects=" + MODULES,
                    "--also-make",
                    repository.argument(),
                    "-Dmaven.test.skip",
                    "-Dmaven.source.skip",
                    "install"));
            if (!install.succeeded()) {
                throw new IllegalStateException("The library could not be installed:\n" + install.output());
            }
        }
    }

    private static boolean passes(MatrixRow row, LinkedRepository repository) throws IOException, InterruptedException {
        long start = System.nanoTime();
        RowReport report = RowRun.run(row, repository);
        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        Path log = Files.writeString(Files.createDirectories(LOGS).resolve(row.name() + ".log"), report.log());

        String wanted = row.refusal().isEmpty() ? "works" : "refuses";
        System.out.printf(
                "%-24s %-7s %3d s  %s%n",
                row.name(), report.problem().isEmpty() ? wanted : "FAILED", seconds, report.resolved());
        report.problem().ifPresent(problem -> {
            List<String> lines = report.log().lines().toList();
            lines.subList(Math.max(0, lines.size() - LINES_OF_A_FAILURE), lines.size())
                    .forEach(line -> System.err.println("    " + line));
            System.err.println("  " + problem + " All of the output is in " + log);
        });
        return report.problem().isEmpty();
    }
}
