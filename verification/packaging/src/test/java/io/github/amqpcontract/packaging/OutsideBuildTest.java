package io.github.amqpcontract.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies the project in {@code service/} out of the checkout, builds and tests it with Maven, and runs it. */
@AmqpTest
class OutsideBuildTest {
    private static final Path GROUP = Path.of("io/github/amqpcontract");
    private static final Set<String> NEEDED = Set.of(
            "contract-parent",
            "contract-bom",
            "contract-core",
            "contract-client",
            "contract-worker",
            "contract-testkit");

    @TempDir
    static Path repository;

    /** The packaged jars, among links to all else in the user's repository, whose copy of ours is never seen or changed. */
    @BeforeAll
    static void fillRepository() throws IOException {
        Path theirs = Path.of(System.getProperty("maven.repository"));
        Path ours = repository;
        for (Path step : GROUP) {
            for (Path entry : list(theirs)) {
                if (!entry.endsWith(step)) {
                    Files.createSymbolicLink(ours.resolve(entry.getFileName()), entry);
                }
            }
            theirs = theirs.resolve(step);
            ours = Files.createDirectory(ours.resolve(step));
        }
        for (Pom module : Pom.published(PomsTest.CHECKOUT)) {
            String name = module.artifactId();
            if (NEEDED.contains(name)) {
                Path folder = Files.createDirectories(ours.resolve(name).resolve(module.version()));
                Files.copy(
                        name.equals("contract-bom") ? PomsTest.BOM : module.file(),
                        folder.resolve(name + "-" + module.version() + ".pom"));
                if (module.hasJar()) {
                    Files.copy(module.jar(), folder.resolve(module.jar().getFileName()));
                }
            }
        }
    }

    /** JUnit would remove them too, with a warning for each. */
    @AfterAll
    static void removeLinks() throws IOException {
        try (Stream<Path> entries = Files.walk(repository)) {
            for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    @ParameterizedTest(name = "module path: {0}")
    @ValueSource(booleans = {false, true})
    void aServiceBuildsAndRunsAgainstThePackagedJars(boolean modular, TestBroker broker, @TempDir Path service)
            throws Exception {
        copy(Path.of("service"), service);
        if (!modular) {
            Files.delete(service.resolve("src/main/java/module-info.java"));
        }

        String build = run(service, maven("test", "dependency:build-classpath", "-Dexpected.module=" + modular));
        String libraries = Files.readString(service.resolve("target/runtime"));
        String path = "target/classes" + File.pathSeparator + libraries;
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String output = run(
                service,
                modular
                        ? List.of(java, "--module-path", path, "--module", "shop/shop.Main", broker.uri())
                        : List.of(java, "--class-path", path, "shop.Main", broker.uri()));

        assertThat(build).contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(libraries)
                .contains(repository.resolve(GROUP).toString())
                .doesNotContain("junit-jupiter", "testcontainers");
        assertThat(output.lines())
                .contains(
                        "in a module: " + modular,
                        "confirmed: true true true",
                        "invalid: [orderId, total]",
                        "price: 999",
                        "unknown: UnknownSku[sku=S-0]",
                        "billed A-1 for acme",
                        "shipped A-1");
    }

    private static List<String> maven(String... goals) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "-Dmaven.repo.local=" + repository,
                "-Damqp-contract.version=" + Pom.read(PomsTest.BOM).version()));
        if (System.getProperty("maven.flags").equals("offline=true")) {
            command.add("--offline");
        }
        command.addAll(List.of(goals));
        return command;
    }

    private static String run(Path folder, List<String> command) throws Exception {
        Path log = folder.resolve("output.log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeAll(Set.of("MAVEN_PROJECTBASEDIR", "MAVEN_CMD_LINE_ARGS"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        Process process = builder.start();
        try {
            boolean ended = process.waitFor(10, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertThat(ended && process.exitValue() == 0).as(output).isTrue();
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        for (Path entry : list(from)) {
            Path copy = Files.copy(entry, to.resolve(entry.getFileName()));
            copy(entry, copy);
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
