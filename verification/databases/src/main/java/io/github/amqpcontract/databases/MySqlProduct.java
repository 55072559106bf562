package io.github.amqpcontract.databases;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** The two servers that speak MySQL's protocol. Each has a JDBC driver of its own, which can also talk to the other. */
public enum MySqlProduct {
    MYSQL("mysqld", "sslMode=DISABLED"),
    MARIADB("mariadbd", "sslMode=disable");

    private final String program;
    private final String withoutTls;

    MySqlProduct(String program, String withoutTls) {
        this.program = program;
        this.withoutTls = withoutTls;
    }

    /** As in a JDBC URL, and as {@code ./run} takes it. */
    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A URL for this product's driver. */
    String url(int port, String database, String user, String password) {
        return "jdbc:%s://127.0.0.1:%d/%s?user=%s&password=%s&allowPublicKeyRetrieval=true&%s"
                .formatted(id(), port, database, user, password, withoutTls);
    }

    /** The server's program: the first on the PATH, or else Debian's. */
    Path server() {
        Stream<String> path =
                Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator));
        return Stream.concat(path, Stream.of("/usr/sbin"))
                .map(Path::of)
                // MariaDB installs a mysqld too.
                .filter(bin -> this == MARIADB || !Files.exists(bin.resolve(MARIADB.program)))
                .map(bin -> bin.resolve(program).toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not installed. ./run databases " + id()
                        + " installs it; or put it on the PATH."));
    }
}
