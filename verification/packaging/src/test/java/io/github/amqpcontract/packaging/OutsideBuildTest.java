package io.github.amqpcontract.packaging;

import static io.github.amqpcontract.packaging.OutsideProject.JAVA;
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
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies the project in {@code service/} out of the checkout, builds and tests it with Maven, and runs it. */
@AmqpTest
class OutsideBuildTest {
    private static final Set<String> NEEDED = Set.of(
            "contract-parent",
            "contract-bom",
            "contract-core",
            "contract-client",
            "contract-worker",
            "contract-testkit",
            "contract-processor");

    @AutoClose
    static LinkedRepository repository;

    @BeforeAll
    static void installThePackagedJars() throws IOException {
        repository = new LinkedRepository(Path.of(System.getProperty("maven.repository")));
        for (PomFile module : PomFile.published(PublishedPomsTest.CHECKOUT)) {
            String name = module.artifactId();
            if (NEEDED.contains(name)) {
                Path folder =
                        Files.createDirectories(repository.group().resolve(name).resolve(module.version()));
                Files.copy(
                        name.equals("contract-bom") ? PublishedPomsTest.BOM : module.file(),
                        folder.resolve(name + "-" + module.version() + ".pom"));
                if (module.hasJar()) {
                    Files.copy(module.jar(), folder.resolve(module.jar().getFileName()));
                }
            }
        }
    }

    @ParameterizedTest(name = "module path: {0}")
    @ValueSource(booleans = {false, true})
    void aServiceBuildsAndRunsAgainstThePackagedJars(boolean modular, TestBroker broker) throws Exception {
        try (OutsideProject service = new OutsideProject(List.of(Path.of("service")))) {
            if (!modular) {
                Files.delete(service.file("src/main/java/module-info.java"));
            }

            String build = run(service, maven("test", "dependency:build-classpath", "-Dexpected.module=" + modular));
            String libraries = Files.readString(service.file("target/runtime"));
            String path = "target/classes" + File.pathSeparator + libraries;
            String output = run(
                    service,
                    modular
                            ? List.of(JAVA, "--module-path", path, "--module", "shop/shop.ShopService", broker.uri())
                            : List.of(JAVA, "--class-path", path, "shop.ShopService", broker.uri()));

            assertThat(build).contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
            assertThat(libraries)
                    .contains(repository.group().toString())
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
    }

    @Test
    void removingAHandlerFailsTheCompile() throws Exception {
        try (OutsideProject service = new OutsideProject(List.of(Path.of("service")))) {
            Path handlers = service.file("src/main/java/shop/ShopHandlers.java");
            Files.writeString(
                    handlers,
                    Files.readString(handlers)
                            .replace(
                                    "public Result<Void, HandlerError> bill(",
                                    "private Result<Void, HandlerError> gone("));

            OutsideProject.CommandOutcome build = service.run(maven("compile"));

            assertThat(build.succeeded()).isFalse();
            assertThat(build.output())
                    .contains(
                            "ShopHandlers has no method for ShopOrders.BILL. Write: public Result<Void, HandlerError> bill(Delivery<ShopOrders.OrderPlaced> delivery)");
        }
    }

    private static List<String> maven(String... goals) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                repository.argument(),
                "-Damqp-contract.version=" + PomFile.read(PublishedPomsTest.BOM).version()));
        if (System.getProperty("maven.flags").equals("offline=true")) {
            command.add("--offline");
        }
        command.addAll(List.of(goals));
        return command;
    }

    private static String run(OutsideProject project, List<String> command) throws Exception {
        OutsideProject.CommandOutcome outcome = project.run(command);
        assertThat(outcome.succeeded()).as(outcome.output()).isTrue();
        return outcome.output();
    }
}
