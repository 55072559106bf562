package io.github.amqpcontract.testkit.node;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;

/**
 * A temporary folder and child processes that do not outlive this JVM, however it ends. A shell reads the ids of the
 * living children from a pipe; when the pipe closes, it kills them and deletes the folder.
 *
 * <p>Thread-safe: guarded by its own monitor.
 */
public final class ProcessSandbox implements AutoCloseable {
    private static final String WATCHER = """
            trap '' INT HUP TERM
            while read -r line; do pids=$line; done
            for pid in $pids; do kill -9 "$pid"; done
            rm -rf "$1" || { sleep 1; rm -rf "$1"; }
            """;

    private final Path folder;
    private final Process watcher;

    /** Newest first: a node must die before its epmd, or it starts another. */
    private final Deque<Process> children = new ArrayDeque<>();

    private boolean closed;

    public ProcessSandbox() {
        try {
            folder = Files.createTempDirectory("amqp-testkit-");
            watcher = new ProcessBuilder("sh", "-c", WATCHER, "amqp-testkit-watcher", folder.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "amqp-testkit-cleanup"));
    }

    /** Readable by this user alone. */
    public Path folder() {
        return folder;
    }

    public synchronized Process start(ProcessBuilder command) throws IOException {
        if (closed) {
            throw new IOException("The sandbox is closed.");
        }
        Process child = command.start();
        children.addFirst(child);
        tellWatcher();
        var unused = child.onExit().thenRun(() -> forget(child));
        return child;
    }

    /** Kills the children, deletes the folder, and waits for both. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            watcher.getOutputStream().close();
            watcher.waitFor();
            for (Process child : children) {
                child.waitFor();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A dead child's id may be given to a stranger, whom the watcher must not kill. */
    private synchronized void forget(Process child) {
        if (!closed && children.remove(child)) {
            tellWatcher();
        }
    }

    private void tellWatcher() {
        String pids = children.stream().map(child -> Long.toString(child.pid())).collect(Collectors.joining(" "));
        try {
            watcher.getOutputStream().write((pids + "\n").getBytes(US_ASCII));
            watcher.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
