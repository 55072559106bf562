package io.github.amqpcontract.codec.reflect;

import com.fasterxml.jackson.core.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Whether the application's versions of Jackson and Hibernate Validator can work. Its build chooses them, not ours, so
 * this class uses nothing that an older version lacks.
 */
public final class LibraryVersions {
    private static final int OLDEST_JACKSON_MINOR = 17;
    private static final String JACKSON = "Jackson 2." + OLDEST_JACKSON_MINOR + " or later";
    private static final String VALIDATOR = "Hibernate Validator 8 or 9";

    /** Every Jackson jar has a class {@code PackageVersion} in this package, even after it is repackaged. */
    private static final Map<String, Supplier<Version>> JACKSON_JARS = Map.of(
            "jackson-core", () -> com.fasterxml.jackson.core.json.PackageVersion.VERSION,
            "jackson-databind", () -> com.fasterxml.jackson.databind.cfg.PackageVersion.VERSION,
            "jackson-datatype-jdk8", () -> com.fasterxml.jackson.datatype.jdk8.PackageVersion.VERSION,
            "jackson-datatype-jsr310", () -> com.fasterxml.jackson.datatype.jsr310.PackageVersion.VERSION);

    private LibraryVersions() {}

    /** What keeps every JSON schema from working. */
    public static List<String> problems() {
        List<String> problems = new ArrayList<>();
        boolean supported = JACKSON_JARS.values().stream()
                .allMatch(jar -> version(jar)
                        .filter(version -> version.getMinorVersion() >= OLDEST_JACKSON_MINOR)
                        .isPresent());
        if (!supported) {
            problems.add("amqp-contract needs " + JACKSON + ", but " + jacksonFound()
                    + ". Import a newer com.fasterxml.jackson:jackson-bom.");
        }
        // Without the API, reflection drops constraint annotations silently, and nothing would be validated.
        if (!links(() -> jakarta.validation.Constraint.class.isAnnotation())) {
            problems.add(validatorNeeded("the package jakarta.validation is missing, as it is before version 7"));
        }
        return problems;
    }

    /** What keeps constraints from being checked, as far as that shows without the cost of starting the validator. */
    public static Optional<String> validatorProblem() {
        return links(() -> jakarta.validation.spi.ValidationProvider.class.isAssignableFrom(
                        org.hibernate.validator.HibernateValidator.class))
                ? Optional.empty()
                : Optional.of(validatorNeeded("the class path has none that implements jakarta.validation"));
    }

    public static String validatorNeeded(String but) {
        return "amqp-contract needs " + VALIDATOR + ", but " + but
                + ". Depend on org.hibernate.validator:hibernate-validator in one of those versions.";
    }

    public static String linkageAdvice() {
        return "If that belongs to Jackson, give all its jars one version, of " + JACKSON + ": " + jacksonFound() + ".";
    }

    private static String jacksonFound() {
        return new TreeMap<>(JACKSON_JARS)
                .entrySet().stream()
                        .map(jar -> version(jar.getValue())
                                .map(version -> jar.getKey() + " " + version)
                                .orElse("no " + jar.getKey()))
                        .collect(Collectors.joining(", ", "the class path has ", ""));
    }

    private static Optional<Version> version(Supplier<Version> jar) {
        try {
            return Optional.of(jar.get());
        } catch (LinkageError missing) {
            return Optional.empty();
        }
    }

    private static boolean links(BooleanSupplier probe) {
        try {
            return probe.getAsBoolean();
        } catch (LinkageError missing) {
            return false;
        }
    }
}
