package io.github.amqpcontract.postgres;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds an installed PostgreSQL server. */
final class PostgresPrograms {
    private static final File DEBIAN = new File("/usr/lib/postgresql");

    private PostgresPrograms() {}

    /** The first folder on the PATH that has the server, or else the newest of Debian's. */
    static Path folder() {
        Stream<Path> path = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
        Stream<Path> debian = Arrays.stream(Objects.requireNonNullElse(DEBIAN.list(), new String[0]))
                .filter(version -> version.matches("\\d+"))
                .sorted(Comparator.<String>comparingInt(Integer::parseInt).reversed())
                .map(version -> DEBIAN.toPath().resolve(version).resolve("bin"));
        return Stream.concat(path, debian)
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")) && Files.isExecutable(bin.resolve("postgres")))
                .findFirst()
                .map(Path::toAbsolutePath)
                .orElseThrow(() -> new IllegalStateException("PostgreSQL is not installed. ./run test installs it;"
                        + " or put the folder that has initdb and postgres on the PATH."));
    }
}
