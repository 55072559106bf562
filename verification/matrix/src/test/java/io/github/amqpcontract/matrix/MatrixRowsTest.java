package io.github.amqpcontract.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MatrixRowsTest {
    private static final Map<String, String> NAMES_IN_THE_MANUAL = Map.of(
            "amqp-client",
            "amqp-client",
            "jackson",
            "Jackson",
            "validator",
            "Hibernate Validator",
            "slf4j",
            "SLF4J",
            "vavr",
            "Vavr",
            "junit",
            "JUnit Jupiter",
            "boot",
            "Spring Boot",
            "kotlin",
            "Kotlin",
            "lombok",
            "Lombok");

    @Test
    void theManualGivesTheRangesThatTheRowsTry() throws Exception {
        String manual = Files.readString(BuildFacts.CHECKOUT.resolve("docs/versions.md"));

        NAMES_IN_THE_MANUAL.forEach((library, name) -> assertThat(manual)
                .contains("| %s | %s | %s |"
                        .formatted(
                                name,
                                minorVersion(
                                        library,
                                        MatrixRows.OLDEST,
                                        MatrixRows.OLDEST_BOOT,
                                        MatrixRows.OLDEST_KOTLIN,
                                        MatrixRows.LOMBOK),
                                minorVersion(
                                        library,
                                        MatrixRows.NEWEST,
                                        MatrixRows.NEWEST_BOOT,
                                        MatrixRows.NEWEST_KOTLIN,
                                        MatrixRows.LOMBOK))));
    }

    @Test
    void aNameSelectsEachRowThatStartsWithItOnce() {
        assertThat(Matrix.select("amqp-client", "oldest", "amqp-client-5.30"))
                .extracting(MatrixRow::name)
                .containsExactly("oldest", "amqp-client-5.27", "amqp-client-5.30");
        assertThat(Matrix.select("nothing")).isEmpty();
    }

    @Test
    void versionsAreReadFromTheNamesOfJars() {
        ResolvedVersions resolved = ResolvedVersions.of(
                "/r/vavr-match-1.0.1.jar:/r/spring-boot-starter-4.2.0.jar:/r/spring-boot-3.5.16.jar:/r/vavr-0.10.4.jar");

        assertThat(resolved).hasToString("boot=3.5.16 vavr=0.10.4");
        assertThat(List.of("vavr=0.10", "boot=3.5.16")).allMatch(resolved::has);
        assertThat(List.of("vavr=0.1", "boot=4.2", "junit=5")).noneMatch(resolved::has);
    }

    private static String minorVersion(String library, MatrixRow... rows) {
        return Stream.of(rows)
                .flatMap(row -> row.versions().stream())
                .filter(version -> version.startsWith(library + "="))
                .map(version -> version.replaceFirst(".*=(\\d+\\.\\d+).*", "$1"))
                .findFirst()
                .orElseThrow();
    }
}
