package io.github.amqpcontract.databases;

import io.github.amqpcontract.databases.keeper.KeeperProcess;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A private MySQL or MariaDB on a loopback port, in a temporary folder. The server and its files are removed when this
 * JVM ends, however that happens. Fails by throwing. Thread-safe.
 */
public final class MySqlServer implements AutoCloseable {
    private final String password = UUID.randomUUID().toString();
    private final int port = KeeperProcess.freePort();
    private final AtomicInteger databases = new AtomicInteger();
    private final MySqlProduct product;
    private final KeeperProcess keeper;

    private MySqlServer(MySqlProduct product, List<String> settings) {
        this.product = product;
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                KeeperProcess.script(MySqlServer.class),
                "mysql-keeper",
                product.id(),
                product.server().toString(),
                "--port=" + port));
        settings.forEach(setting -> command.add("--" + setting));
        keeper = KeeperProcess.start(command, "MYSQL_", "The private " + product.id() + " server failed.");
    }

    /** Starts a server with the product's defaults, but for these settings, each as {@code name=value}. */
    public static MySqlServer start(MySqlProduct product, String... settings) {
        MySqlServer server = new MySqlServer(product, List.of(settings));
        server.keeper.order("create " + server.password);
        server.resume();
        return server;
    }

    /**
     * Creates an empty database, and gives a JDBC URL for it that uses this product's driver. The URL holds the password
     * of a user who has no rights over the server, but for seeing what its sessions do.
     */
    public String newDatabase(MySqlProduct driver) {
        String name = "s" + databases.incrementAndGet();
        administer("CREATE DATABASE " + name);
        return driver.url(port, name, "service", password);
    }

    /** Runs a statement with all rights. */
    public void administer(String sql) {
        try (Connection connection = DriverManager.getConnection(product.url(port, "", "admin", password));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Shuts down in good order, ending every session. */
    public void stop() {
        keeper.order("stop TERM");
    }

    /** Kills it, so that the next start goes through crash recovery. */
    public void crash() {
        keeper.order("stop KILL");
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
