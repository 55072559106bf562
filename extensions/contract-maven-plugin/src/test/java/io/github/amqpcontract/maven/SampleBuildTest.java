package io.github.amqpcontract.maven;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real Maven on a copy of src/test/sample, whose contract has been released once. */
class SampleBuildTest {
    private record Build(boolean passed, String log) {}

    private static final Path SAMPLE = Path.of("src", "test", "sample");

    @TempDir
    static Path shared;

    private static PrivateRepository repository;
    private static Path released;

    @TempDir
    Path project;

    @BeforeAll
    static void release() throws Exception {
        repository = new PrivateRepository(shared.resolve("repository"));
        Path first = shared.resolve("first");
        Build build = maven(first, source -> source, "compile", "contract:asyncapi", "-Dcontract.output=docs/api.yaml");
        assertThat(build.passed).as(build.log).isTrue();
        released = first.resolve("docs/api.yaml");
    }

    @AfterAll
    static void unlink() throws IOException {
        repository.close();
    }

    @Test
    void theDocumentIsYamlByItsNameAndHasTheProjectsVersion() {
        assertThat(released)
                .content()
                .startsWith("asyncapi: \"3.1.0\"")
                .contains("version: \"2.4.0\"", "address: \"order.ship\"");
    }

    @Test
    void theDocumentHasTheDescriptionAndTheServersWithoutTheirPasswords() {
        assertThat(released)
                .content()
                .contains("description: \"Ships orders.\"", "production:", "host: \"broker.example.com", "staging:")
                .doesNotContain("s3cret");
    }

    @Test
    void aContractIsGeneratedCompiledAndFoundEqualToItsDocument() throws Exception {
        Files.copy(SAMPLE.resolve("generated-pom.xml"), project.resolve("pom.xml"));
        Files.copy(released, project.resolve("orders.yaml"));

        Build build = maven(project, "process-classes");

        assertThat(build.passed).as(build.log).isTrue();
        assertThat(build.log).contains("Orders is compatible with");
        assertThat(project.resolve("target/classes/com/example/Orders$Ship.class"))
                .exists();
    }

    @Test
    void aHarmlessChangePassesWithTheContractsWarningsAndANewDocument() throws Exception {
        Build build = build("String orderId", "String orderId, java.util.Optional<String> note");

        assertThat(build.passed).as(build.log).isTrue();
        assertThat(build.log)
                .contains(
                        "[WARNING] SampleOrders.SHIP: queue \"shipping\" says dropPoison()",
                        "SampleOrders is compatible with");
        assertThat(project.resolve("target/asyncapi.json"))
                .content()
                .startsWith("{")
                .contains("\"note\"");
    }

    @Test
    void aBreakingChangeFailsTheBuild() throws Exception {
        Build build = build("String orderId", "String orderId, int parcels");

        assertThat(build.passed).as(build.log).isFalse();
        assertThat(build.log).contains("[ERROR] SHIP parcels: is added as required. Breaks new consumers (shipping).");
    }

    @Test
    void runningAndStoredReleasesAreComparedTooAndOnlyTheReviewedFindingIsAccepted() throws Exception {
        Path running = Files.writeString(
                project.resolve("running.yaml"), Files.readString(released).replace("orderId", "oldId"));
        Path stored = Files.writeString(
                project.resolve("stored.yaml"), Files.readString(released).replace("contact", "oldestContact"));
        Path accepted = Files.writeString(project.resolve("accepted.txt"), "SHIP orderId: is added as required.");

        Build build = maven(
                project,
                source -> source,
                "process-classes",
                "-Dcontract.baseline=" + released,
                "-Dcontract.baselines=" + released + "," + running,
                "-Dcontract.stored=" + stored,
                "-Dcontract.accepted=" + accepted);

        assertThat(build.passed).as(build.log).isFalse();
        assertThat(build.log)
                .contains("[INFO] Accepted: SHIP orderId", "[ERROR] SHIP oldId", "[ERROR] SHIP contact")
                .doesNotContain("[ERROR] SHIP orderId", "[ERROR] SHIP oldestContact");
    }

    @Test
    void aServiceThatWouldBreakADeployedOneFailsTheBuild(@TempDir Path other, @TempDir Path deployed) throws Exception {
        Build recorded = maven(
                other,
                source -> source.replace("String orderId", "String orderId, int parcels"),
                "compile",
                "contract:asyncapi",
                "-Dcontract.service=depot",
                "-Dcontract.publishes=-",
                "-Dcontract.output=" + deployed.resolve("depot.json"));
        assertThat(recorded.passed).as(recorded.log).isTrue();

        Build build = maven(
                project,
                source -> source,
                "compile",
                "contract:can-deploy",
                "-Dcontract.service=shop",
                "-Dcontract.handles=-",
                "-Dcontract.deployed=" + deployed);

        assertThat(build.passed).as(build.log).isFalse();
        assertThat(build.log)
                .contains(
                        "[ERROR] SHIP parcels from shop to depot: is required, and is not sent. Breaks depot (shipping).");
    }

    @Test
    void aBrokenContractFailsTheBuild() throws Exception {
        Build build = build(".dropPoison()", "");

        assertThat(build.passed).as(build.log).isFalse();
        assertThat(build.log)
                .contains(
                        ":check", "[ERROR] SampleOrders.SHIP: queue \"shipping\" has nowhere to put a failed message");
    }

    @Test
    void aWarningFailsAStrictBuild() throws Exception {
        Build build = maven(project, source -> source, "process-classes", "-Dcontract.strict");

        assertThat(build.passed).as(build.log).isFalse();
        assertThat(build.log).contains("The contract has warnings, and strict is set.");
    }

    private Build build(String text, String replacement) throws Exception {
        return maven(
                project,
                source -> source.replace(text, replacement),
                "process-classes",
                "-Dcontract.baseline=" + released);
    }

    private static Build maven(Path folder, UnaryOperator<String> edit, String... arguments) throws Exception {
        Path sources = Files.createDirectories(folder.resolve("src/main/java/com/example"));
        Files.writeString(
                sources.resolve("SampleOrders.java"),
                edit.apply(Files.readString(SAMPLE.resolve("SampleOrders.java"))));
        Files.copy(SAMPLE.resolve("pom.xml"), folder.resolve("pom.xml"));
        return maven(folder, arguments);
    }

    private static Build maven(Path folder, String... arguments) throws Exception {
        Path log = folder.resolve("build.log");
        ProcessBuilder maven = new ProcessBuilder(
                        Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                        "-B",
                        "-Dmaven.repo.local=" + repository.root())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        maven.command().addAll(List.of(arguments));
        maven.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (theirs, ours) -> theirs + " " + ours);
        Process process = maven.start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("Maven ends").isTrue();
            return new Build(process.exitValue() == 0, Files.readString(log));
        } finally {
            process.destroyForcibly();
        }
    }
}
