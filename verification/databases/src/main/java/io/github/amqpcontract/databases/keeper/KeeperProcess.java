package io.github.amqpcontract.databases.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A shell that looks after one server. It takes orders on its stdin, and removes the server and its files when that
 * closes, as it does however this JVM ends. Fails by throwing.
 *
 * <p>Thread-safe: guarded by its own monitor.
 */
public final class KeeperProcess implements AutoCloseable {
    private final Process shell;
    private final Writer orders;
    private final BufferedReader replies;
    private final String failure;

    private KeeperProcess(Process shell, String failure) {
        this.shell = shell;
        this.orders = shell.outputWriter(UTF_8);
        this.replies = shell.inputReader(UTF_8);
        this.failure = failure;
    }

    /** Runs the command without the variables that have this prefix. {@code failure} begins the message of an error. */
    public static KeeperProcess start(List<String> command, String variablePrefix, String failure) {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(Path.of("/").toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith(variablePrefix));
        try {
            KeeperProcess keeper = new KeeperProcess(builder.start(), failure);
            Runtime.getRuntime().addShutdownHook(new Thread(keeper::close, "database-cleanup"));
            return keeper;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text of the {@code keeper.sh} beside this class. */
    public static String script(Class<?> owner) {
        try (InputStream script = Objects.requireNonNull(owner.getResourceAsStream("keeper.sh"))) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Below the range for outgoing connections, one of which could take the port while the server is down. */
    public static int freePort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 20_000);
            try (var socket = new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // Try another.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Gives an order, and waits until it is done. */
    public synchronized void order(String order) {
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
        throw new IllegalStateException(failure + said);
    }

    /** Ends the server, deletes its files, and waits for both. */
    @Override
    public synchronized void close() {
        try {
            orders.close();
            shell.waitFor();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
