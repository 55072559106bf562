package io.github.amqpcontract.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A user's project in a temporary folder, where nothing of our own build can reach it. Its commands use this JDK. */
public final class OutsideProject implements AutoCloseable {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** These JVMs are short-lived: the optimising compiler costs them more than it saves. */
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private static final int LONGEST_MINUTES = 10;

    private final Path folder = Files.createTempDirectory("amqp-contract-project");

    /** How a command ended. The output holds both of its streams. */
    public record CommandOutcome(boolean succeeded, String output) {}

    /** Copies the contents of these folders into one. */
    public OutsideProject(List<Path> sources) throws IOException {
        for (Path source : sources) {
            Folders.copy(source, folder);
        }
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    /** Runs a command in the project's folder. One that takes ten minutes is ended, and has failed. */
    public CommandOutcome run(List<String> command) throws IOException, InterruptedException {
        Path log = file("output.log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeAll(Set.of("MAVEN_PROJECTBASEDIR", "MAVEN_CMD_LINE_ARGS"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putIfAbsent("JAVA_TOOL_OPTIONS", QUICK_START);
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(LONGEST_MINUTES, TimeUnit.MINUTES)) {
                return new CommandOutcome(
                        false, Files.readString(log) + "\nEnded after " + LONGEST_MINUTES + " minutes.\n");
            }
            return new CommandOutcome(process.exitValue() == 0, Files.readString(log));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }
}
