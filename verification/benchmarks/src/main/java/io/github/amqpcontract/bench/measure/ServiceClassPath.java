package io.github.amqpcontract.bench.measure;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** The class path that a small service would have: only its own libraries, each as a jar. Closing deletes the jars that it made. */
public final class ServiceClassPath implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("amqp-bench-");
    private final List<String> entries = new ArrayList<>();

    /**
     * @param libraries finds a match in the path of each jar to take from this JVM's class path
     * @param modules a class from each of this project's modules to take
     */
    public ServiceClassPath(String libraries, List<Class<?>> modules) throws IOException, URISyntaxException {
        for (Class<?> module : modules) {
            Path place = Path.of(
                    module.getProtectionDomain().getCodeSource().getLocation().toURI());
            entries.add(Files.isDirectory(place) ? pack(place.toString()) : place.toString());
        }
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.endsWith(".jar"))
                .filter(Pattern.compile(libraries).asPredicate())
                .forEach(entries::add);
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
