package io.github.amqpcontract.architecture;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Arrows point one way, between modules and inside them. */
class ModuleDependenciesTest {
    /** Each module may use only modules that stand above it here. */
    private static final Map<String, Set<String>> MAY_USE = Map.ofEntries(
            Map.entry("core", Set.of()),
            Map.entry("client", Set.of("core")),
            Map.entry("worker", Set.of("core", "client")),
            Map.entry("testkit", Set.of("core", "client", "worker")),
            Map.entry("otel", Set.of("core", "client", "worker")),
            Map.entry("jdbc", Set.of("core", "client", "worker")),
            Map.entry("workflow", Set.of("core", "client", "worker", "jdbc")),
            Map.entry("micrometer", Set.of("core", "client", "worker", "jdbc", "workflow")),
            Map.entry("spring-boot-starter", Set.of("core", "client", "worker", "jdbc", "workflow", "micrometer")),
            Map.entry("spring-boot-test", Set.of("core", "client", "worker", "testkit", "spring-boot-starter")),
            Map.entry("processor", Set.of()),
            Map.entry("protobuf", Set.of("core")),
            Map.entry("kotlin", Set.of("core", "client", "worker")),
            Map.entry("tools", Set.of("core")),
            Map.entry("maven-plugin", Set.of("core", "tools")),
            Map.entry("dlq", Set.of("core", "client")),
            Map.entry("migrate", Set.of("core", "client", "tools")),
            Map.entry("console", Set.of("core", "client", "tools", "dlq", "jdbc", "workflow")),
            Map.entry("cli", Set.of("core", "client", "tools", "dlq", "migrate", "console")));

    /** Our own tools and the outbox, which read and write the same stored formats as the library. */
    private static final Set<String> MAY_SHARE_INTERNALS =
            Set.of("kotlin", "tools", "dlq", "migrate", "cli", "console", "jdbc", "workflow");

    /** The one internal package that an extension of the public API may use, because two of them must agree. */
    private static final Map<String, String> SHARED = Map.of(
            "otel", "io.github.amqpcontract.worker.telemetry",
            "micrometer", "io.github.amqpcontract.worker.telemetry");

    /** Whatever goes around a handler needs it, or a suspended handler would hold a thread. */
    private static final String ASYNC_HANDLERS = "io.github.amqpcontract.worker.async";

    static List<PublishedModule> modules() {
        return PublishedModule.all();
    }

    static Stream<PublishedModule> extensionsOfThePublicApi() {
        return modules().stream()
                .filter(module -> module.isExtension() && !MAY_SHARE_INTERNALS.contains(module.name()))
                .filter(module -> !MAY_USE.get(module.name()).isEmpty());
    }

    @ParameterizedTest
    @MethodSource("modules")
    void aModuleUsesOnlyThoseThatItBuildsOn(PublishedModule module) {
        assertThat(MAY_USE).containsKey(module.name());
        assertThat(module.classes()).isNotEmpty();

        assertThat(othersThan(module)
                        .filter(other -> !MAY_USE.get(module.name()).contains(other.name()))
                        .flatMap(module::dependenciesOn)
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("extensionsOfThePublicApi")
    void anExtensionUsesThePublicApiAlone(PublishedModule extension) {
        assertThat(othersThan(extension).flatMap(extension::dependenciesOn)).isNotEmpty();

        assertThat(othersThan(extension).flatMap(other -> {
                    String api = other.rootPackage();
                    return extension
                            .dependenciesOn(other)
                            .filter(use ->
                                    !use.getTargetClass().getPackageName().equals(api))
                            .filter(use ->
                                    !use.getTargetClass().getPackageName().equals(SHARED.get(extension.name())))
                            .filter(use ->
                                    !use.getTargetClass().getPackageName().equals(ASYNC_HANDLERS))
                            .map(Dependency::getDescription);
                }))
                .isEmpty();
    }

    /** The root package is left out: internals use its values, and it wires them together. */
    @ParameterizedTest
    @MethodSource("modules")
    void aModulesInternalPackagesHaveNoCycle(PublishedModule module) {
        slices().matching(module.rootPackage() + ".(**)")
                .should()
                .beFreeOfCycles()
                .allowEmptyShould(true)
                .check(PublishedModule.allClasses()
                        .that(DescribedPredicate.describe("are in " + module, Set.copyOf(module.classes())::contains)));
    }

    private static Stream<PublishedModule> othersThan(PublishedModule module) {
        return modules().stream().filter(other -> !other.equals(module));
    }
}
