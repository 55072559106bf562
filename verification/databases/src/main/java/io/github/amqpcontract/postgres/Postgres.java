package io.github.amqpcontract.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A private server on a loopback port, in a temporary folder. A shell looks after it, and removes the server and its
 * files when this JVM ends, however that happens. Fails by throwing.
 *
 * <p>Thread-safe: guarded by its own monitor.
 */
public final class Postgres implements AutoCloseable {
    private final String password = UUID.randomUUID().toString();
    private final int port;
    private final Process keeper;
    private final Writer orders;
    private final BufferedReader replies;
    private int schemas;

    private Postgres(List<String> settings) throws IOException {
        port = freePort();
        List<String> command = new ArrayList<>();
        if ("root".equals(System.getProperty("user.name"))) {
            // The server refuses to run as root.
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(
                "sh",
                "-c",
                keeperScript(),
                "postgres-keeper",
                PostgresPrograms.folder().toString(),
                "--port=" + port));
        settings.forEach(setting -> command.add("--" + setting));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(Path.of("/").toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        keeper = builder.start();
        orders = keeper.outputWriter(UTF_8);
        replies = keeper.inputReader(UTF_8);
    }

    /** Starts a server with PostgreSQL's defaults, but for these settings, each as {@code name=value}. */
    public static Postgres start(String... settings) {
        Postgres server;
        try {
            server = new Postgres(List.of(settings));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(server::close, "postgres-cleanup"));
        server.order("create " + server.password);
        server.resume();
        return server;
    }

    /** A pool that gives up quickly while the server is away, and does not mind if it is away now. */
    public static HikariDataSource pool(String url, int size) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(3000);
        config.setValidationTimeout(2000);
        config.setInitializationFailTimeout(-1);
        return new HikariDataSource(config);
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
        order("stop INT");
    }

    /** Quits with no checkpoint, so that the next start goes through crash recovery. */
    public void crash() {
        order("stop QUIT");
    }

    /** Starts it, if it is not running, and waits until it takes connections. */
    public void resume() {
        order("start");
    }

    /** Ends the server, deletes its files, and waits for both. */
    @Override
    public synchronized void close() {
        try {
            orders.close();
            keeper.waitFor();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void order(String order) {
        StringBuilder said = new StringBuilder();
        try {
            orders.write(order + "\n");
            orders.flush();
            for (String line = replies.readLine(); line != null; line = replies.readLine()) {
                if (line.equals("done")) {
                    return;
                }
                said.append('\n').append(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new IllegalStateException("The private PostgreSQL failed. Under root it runs as user 65534, who must be"
                + " able to read " + PostgresPrograms.folder() + "." + said);
    }

    private static String keeperScript() throws IOException {
        try (InputStream script = Objects.requireNonNull(Postgres.class.getResourceAsStream("keeper.sh"))) {
            return new String(script.readAllBytes(), UTF_8);
        }
    }

    /** Below the range for outgoing connections, one of which could take the port while the server is down. */
    private static int freePort() throws IOException {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 20_000);
            try (var socket = new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // Try another.
            }
        }
    }
}
