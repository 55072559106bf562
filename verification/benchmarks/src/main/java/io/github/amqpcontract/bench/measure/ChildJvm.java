package io.github.amqpcontract.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another JVM, by default on this one's class path. It says one line when it is ready, and ends when its input does. */
public final class ChildJvm implements AutoCloseable {
    private final Process process;

    private ChildJvm(Process process) {
        this.process = process;
    }

    /** Returns once the child has said its line. */
    public static ChildJvm startAndAwait(Class<?> main, String... arguments) throws IOException {
        return startAndAwait(of(main, arguments));
    }

    public static ChildJvm startAndAwait(ProcessBuilder child) throws IOException {
        Process process = child.start();
        if (process.inputReader(UTF_8).readLine() == null) {
            throw new IOException("A child process ended before it was ready.");
        }
        return new ChildJvm(process);
    }

    /** A process that is yet to be started. */
    public static ProcessBuilder of(Class<?> main, String... arguments) {
        return of(System.getProperty("java.class.path"), main, arguments);
    }

    public static ProcessBuilder of(String classPath, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-cp", classPath, main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    public static void closeAll(List<ChildJvm> children) throws IOException {
        for (ChildJvm child : children) {
            child.close();
        }
    }

    /** For the child: waits for the end of its input, and ends the process. */
    public static void exitWithParent() throws IOException {
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
