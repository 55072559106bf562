package io.github.amqpcontract;

import io.github.amqpcontract.wire.MessageVersion;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The version that a schema writes, and the earlier ones that it reads. */
record SchemaVersions(int current, List<Upgrade> upgrades) {
    static final SchemaVersions FIRST = new SchemaVersions(1, List.of());

    private static final int SHOWN_BYTES = 40;

    /**
     * How to read one earlier version.
     *
     * @param convert null only where the user passed null, which is one of the problems
     */
    record Upgrade(int from, Schema<?> schema, @Nullable Function<Object, ?> convert) {
        Upgrade with(Schema<?> other) {
            return new Upgrade(from, other, convert);
        }

        /** Two declarations of one schema are equal, though each has a lambda of its own. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Upgrade that && from == that.from && schema.equals(that.schema);
        }

        @Override
        public int hashCode() {
            return from;
        }
    }

    SchemaVersions at(int version) {
        return new SchemaVersions(version, upgrades);
    }

    SchemaVersions plus(Upgrade upgrade) {
        return new SchemaVersions(
                current, Stream.concat(upgrades.stream(), Stream.of(upgrade)).toList());
    }

    /** Changes the schema of each earlier version, and leaves out those for which there is none. */
    SchemaVersions mapped(Function<Schema<?>, Optional<Schema<?>>> change) {
        return new SchemaVersions(
                current,
                upgrades.stream()
                        .flatMap(upgrade -> change.apply(upgrade.schema).map(upgrade::with).stream())
                        .toList());
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        if (current < 1) {
            problems.add("its version is " + current + ". Versions begin at 1.");
        }
        Set<Integer> seen = new HashSet<>();
        for (Upgrade upgrade : upgrades) {
            String subject = "its upgrade from version " + upgrade.from;
            if (upgrade.from < 1 || upgrade.from >= current) {
                problems.add(subject + " is not from an earlier version than its own, " + current
                        + ". Give the schema a higher version(), or correct the upgrade's.");
            } else if (!seen.add(upgrade.from)) {
                problems.add(subject + " is given twice. Remove one.");
            } else if (upgrade.convert == null) {
                problems.add(subject + " has no function.");
            } else if (!upgrade.schema.upgrades().isEmpty()) {
                problems.add(subject + " has upgrades of its own. Give them all to the newest schema.");
            }
            upgrade.schema.problems().forEach(problem -> problems.add(subject + ": " + problem));
        }
        return problems;
    }

    boolean isCurrent(Encoded message) {
        return MessageVersion.of(message).orElse(0) == current;
    }

    /** Reads a message of another version as its own type, converts it, and validates the result as the reader's. */
    <T> Result<T, ValidationError> upgrade(Encoded message, Limits limits, Schema<T> reader) {
        int version = MessageVersion.of(message).orElse(0);
        Upgrade upgrade = upgrades.stream()
                .filter(known -> known.from == version)
                .findFirst()
                .orElse(null);
        if (upgrade == null) {
            return Result.err(ValidationError.of("version", whyUnknown(version, message, reader)));
        }
        return upgrade.schema
                .decodeBody(message, limits)
                .mapErr(invalid -> noted(invalid, "in version " + version))
                .flatMap(old -> converted(upgrade, old))
                .flatMap(payload -> reader.validate(payload.orElse(null))
                        .mapErr(invalid -> noted(invalid, "after the upgrade from version " + version)));
    }

    private static Result<Optional<?>, ValidationError> converted(Upgrade upgrade, Object old) {
        try {
            return Result.ok(
                    Optional.ofNullable(Objects.requireNonNull(upgrade.convert).apply(old)));
        } catch (OutOfMemoryError ourShortage) {
            throw ourShortage;
        } catch (Throwable thrown) {
            return Result.err(
                    ValidationError.of("version", "the upgrade from version " + upgrade.from + " threw " + thrown));
        }
    }

    private String whyUnknown(int version, Encoded message, Schema<?> reader) {
        Object header = message.headers().get(MessageVersion.HEADER);
        if (version == 0) {
            return "the header " + MessageVersion.HEADER + " must be a whole number from 1, not "
                    + (header instanceof byte[]
                            ? "bytes"
                            : "\"" + Text.cut(String.valueOf(header), SHOWN_BYTES) + "\"");
        }
        String known = Stream.concat(upgrades.stream().map(Upgrade::from), Stream.of(current))
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(", "));
        return "the message is of version " + version + (header == null ? ", as it has no version header" : "")
                + ", and this reader of " + reader.type().getSimpleName() + " knows only " + known + ". "
                + (version > current
                        ? "Deploy a reader that knows it"
                        : "Add upgrade(" + version + ", …) to the schema");
    }

    private static ValidationError noted(ValidationError invalid, String note) {
        return ValidationError.of(invalid.issues().stream()
                .map(issue -> ValidationError.Issue.of(issue.path(), issue.message() + " (" + note + ")"))
                .toList());
    }
}
