package io.github.amqpcontract.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The worker's state machine can be simulated only as long as all that varies from run to run is passed in. */
class WorkerEngineTest {
    private static final String WORKER = "io.github.amqpcontract.worker";
    private static final String ENGINE = WORKER + ".dispatch";

    private final PublishedModule worker = PublishedModule.named("worker");

    @Test
    void theEngineUsesNoThreadLockClockRandomnessLoggerOrChannel() {
        List<JavaClass> engine = worker.classes().stream()
                .filter(type -> type.getPackageName().startsWith(ENGINE))
                .toList();

        assertThat(engine).isNotEmpty();
        assertThat(SideEffects.THREADS_AND_LOCKS.in(engine)).isEmpty();
        assertThat(SideEffects.CLOCKS.in(engine)).isEmpty();
        assertThat(SideEffects.RANDOMNESS.in(engine)).isEmpty();
        assertThat(SideEffects.INPUT_AND_OUTPUT.in(engine)).isEmpty();
    }

    /** ArchUnit cannot see a synchronized block, so this reads the source. */
    @Test
    void theEngineUsesNoMonitorOrVolatileField() throws IOException {
        try (var files = Files.walk(worker.folder().resolve("src/main/java").resolve(ENGINE.replace('.', '/')))) {
            for (Path source : files.filter(Files::isRegularFile).toList()) {
                String code = Files.readString(source).replaceAll("(?s)/\\*.*?\\*/|//[^\n]*", "");
                assertThat(code).as(source.toString()).doesNotContainPattern("\\b(synchronized|volatile)\\b");
            }
        }
    }

    @Test
    void noOtherInternalPackageUsesTheShell() {
        noClasses()
                .that()
                .resideInAPackage(WORKER + ".*..")
                .and()
                .resideOutsideOfPackage(WORKER + ".consume..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(WORKER + ".consume..")
                .check(PublishedModule.allClasses());
    }
}
