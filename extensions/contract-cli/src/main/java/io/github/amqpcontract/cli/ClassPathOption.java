package io.github.amqpcontract.cli;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.tools.ContractLoader;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The option that says where a contract's classes are. */
final class ClassPathOption {
    static final String CLASS =
            "The contract's class by its binary name, such as com.example.Shop$Orders; or CLASS#FIELD"
                    + " for the Contract in a static field.";

    private static final List<String> DEFAULT = List.of("target/classes", "build/classes/java/main", ".");

    @Option(
            names = {"--classpath", "-cp"},
            paramLabel = "PATH",
            description = "Folders and jars, as java takes them; may be repeated. This library is on it already."
                    + " Default: target/classes, build/classes/java/main and the current folder.")
    private List<String> paths = new ArrayList<>();

    Contract load(String name, Terminal terminal) throws IOException {
        List<String> entries = paths.isEmpty()
                ? DEFAULT
                : paths.stream()
                        .flatMap(path -> Stream.of(path.split(File.pathSeparator, -1)))
                        .toList();
        List<URL> urls = new ArrayList<>();
        for (String entry : entries) {
            for (Path path : expand(entry)) {
                urls.add(path.toUri().toURL());
            }
        }
        // Ours is asked first, so that the contract's parts are of the classes that the tools know. It lasts until
        // exit.
        ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), ClassPathOption.class.getClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        return terminal.require(
                ContractLoader.load(name, loader)
                        .mapErr(why -> why + "\nClass path: " + String.join(File.pathSeparator, entries)),
                CommandExit.MISUSE);
    }

    /**
     * For a command that looks at a broker. A class's parts do not say whom the contract is compatible with, and that
     * changes its queues and how its messages are read. So its field {@code CONTRACT} is used if that says more.
     */
    Contract loadAsDeployed(String name, Terminal terminal) throws IOException {
        Contract named = load(name, terminal);
        return ContractLoader.load(
                        name.strip() + "#CONTRACT", Thread.currentThread().getContextClassLoader())
                .match(field -> hasNeighbours(field) ? field : named, none -> named, defect -> named);
    }

    private static boolean hasNeighbours(Contract contract) {
        return contract.check()
                .match(
                        topology -> topology.isCompatibleWithTypeScript() || topology.isCompatibleWithSpringAmqp(),
                        error -> false,
                        defect -> false);
    }

    private static List<Path> expand(String entry) throws IOException {
        if (!entry.endsWith("*")) {
            return List.of(Path.of(entry));
        }
        Path folder = Path.of(entry.substring(0, entry.length() - 1)).toAbsolutePath();
        List<Path> jars = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
                found.forEach(jars::add);
            }
        }
        Collections.sort(jars);
        return jars;
    }
}
