package io.github.amqpcontract.maven;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * A local Maven repository with this build's modules in it. All else is a link into the real one, which so saves the
 * downloads and never gets our artifacts.
 */
final class PrivateRepository implements AutoCloseable {
    private static final Path GROUP = Path.of("io", "github", "amqpcontract");
    private static final Path CHECKOUT = Path.of("..", "..");
    private static final String VERSION = System.getProperty("project.version");

    private final Path root;
    private final List<Path> links = new ArrayList<>();

    PrivateRepository(Path root) throws IOException {
        this.root = root;
        Path real = Path.of(System.getProperty("maven.repository"));
        Path own = root;
        for (Path step : GROUP) {
            linkAllBut(step, real, Files.createDirectories(own));
            real = real.resolve(step);
            own = own.resolve(step);
        }
        install("contract-parent", CHECKOUT);
        for (String module :
                List.of("contract-core", "extensions/contract-tools", "extensions/contract-maven-plugin")) {
            Path folder = CHECKOUT.resolve(module);
            String artifact = folder.getFileName().toString();
            String jar = install(artifact, folder) + ".jar";
            String classes = folder.resolve("target/classes").toString();
            assertThat(ToolProvider.findFirst("jar")
                            .orElseThrow()
                            .run(System.out, System.err, "cf", jar, "-C", classes, "."))
                    .isZero();
        }
    }

    private void linkAllBut(Path name, Path real, Path own) throws IOException {
        if (Files.isDirectory(real)) {
            try (Stream<Path> entries = Files.list(real)) {
                for (Path entry : entries.filter(path -> !path.endsWith(name)).toList()) {
                    links.add(Files.createSymbolicLink(own.resolve(entry.getFileName()), entry));
                }
            }
        }
    }

    /** Copies the POM, and gives the artifact's path without an extension. */
    private Path install(String artifact, Path module) throws IOException {
        Path base = Files.createDirectories(
                        root.resolve(GROUP).resolve(artifact).resolve(VERSION))
                .resolve(artifact + "-" + VERSION);
        Files.copy(module.resolve("pom.xml"), Path.of(base + ".pom"));
        return base;
    }

    Path root() {
        return root;
    }

    /** Removes the links, so that nothing that cleans the folder can reach through them. */
    @Override
    public void close() throws IOException {
        for (Path link : links) {
            Files.delete(link);
        }
    }
}
