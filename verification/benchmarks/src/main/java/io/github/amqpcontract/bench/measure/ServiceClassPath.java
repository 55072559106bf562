package io.github.amqpcontract.bench.measure;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.springframework.util.FileSystemUtils;

/** The class path that a small service would have: only its own libraries, each as a jar. Closing deletes the jars that it made. */
public final class ServiceClassPath implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("amqp-bench-");
    private final List<String> entries = new ArrayList<>();

    /** Takes the entries of this JVM's class path in which the expression finds a match. */
    public ServiceClassPath(String libraries) throws IOException {
        Pattern wanted = Pattern.compile(libraries);
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (wanted.matcher(entry).find() && Files.exists(Path.of(entry))) {
                entries.add(Files.isDirectory(Path.of(entry)) ? pack(entry) : entry);
            }
        }
    }

    private String pack(String classes) throws IOException {
        Path jar = folder.resolve(entries.size() + ".jar");
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.err, System.err, "--create", "--file", jar.toString(), "-C", classes, ".") != 0) {
            throw new IOException("Cannot make a jar of " + classes);
        }
        return jar.toString();
    }

    /** A place for the JVM's archive of these classes. */
    public Path archive() {
        return folder.resolve("classes.jsa");
    }

    @Override
    public String toString() {
        return String.join(File.pathSeparator, entries);
    }

    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(folder);
    }
}
