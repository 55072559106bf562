package io.github.amqpcontract.postgres;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.databases.keeper.KeeperProcess;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A private server on a loopback port, in a temporary folder. A shell looks after it, and removes the server and its
 * files when this JVM ends, however that happens. Fails by throwing.
 *
 * <p>Thread-safe: guarded by its own monitor.
 */
public final class Postgres implements AutoCloseable {
    private final String password = UUID.randomUUID().toString();
    private final int port = KeeperProcess.freePort();
    private final KeeperProcess keeper;
    private int schemas;

    private Postgres(List<String> settings) {
        List<String> command = new ArrayList<>();
        if ("root".equals(System.getProperty("user.name"))) {
            // The server refuses to run as root.
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(
                "sh",
                "-c",
                KeeperProcess.script(Postgres.class),
                "postgres-keeper",
                PostgresPrograms.folder().toString(),
                "--port=" + port));
        settings.forEach(setting -> command.add("--" + setting));
        keeper = KeeperProcess.start(
                command,
                "PG",
                "The private PostgreSQL failed. Under root it runs as user 65534, who must be able to read "
                        + PostgresPrograms.folder() + ".");
    }

    /** Starts a server with PostgreSQL's defaults, but for these settings, each as {@code name=value}. */
    public static Postgres start(String... settings) {
        Postgres server = new Postgres(List.of(settings));
        server.keeper.order("create " + server.password);
        server.resume();
        return server;
    }

    /** A pool that gives up quickly while the server is away, and does not mind if it is away now. */
    public static HikariDataSource pool(String url, int size) {
        return ConnectionPools.open(url, size);
    }

    /** Creates an empty schema, and gives a JDBC URL for it. The URL holds the password. */
    public synchronized String newSchema() {
        String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres&password=" + password;
        String name = "s" + ++schemas;
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + name);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return url + "&currentSchema=" + name;
    }

    /** Shuts down in good order, ending every session. */
    public void stop() {
        keeper.order("stop INT");
    }

    /** Quits with no checkpoint, so that the next start goes through crash recovery. */
    public void crash() {
        keeper.order("stop QUIT");
    }

    /** Starts it, if it is not running, and waits until it takes connections. */
    public void resume() {
        keeper.order("start");
    }

    /** Ends the server, deletes its files, and waits for both. */
    @Override
    public void close() {
        keeper.close();
    }
}
