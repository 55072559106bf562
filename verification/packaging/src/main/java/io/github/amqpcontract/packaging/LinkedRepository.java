package io.github.amqpcontract.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A temporary local Maven repository with a place of its own for our jars. All else in it is a link into the user's
 * repository, so little is downloaded again, and the user's copy of our jars is never seen or changed.
 */
public final class LinkedRepository implements AutoCloseable {
    private static final Path GROUP = Path.of("io/github/amqpcontract");

    private final Path folder = Files.createTempDirectory("amqp-contract-repository");

    public LinkedRepository(Path usersRepository) throws IOException {
        Path theirs = usersRepository;
        Path ours = folder;
        for (Path step : GROUP) {
            for (Path entry : Folders.list(theirs)) {
                if (!entry.endsWith(step)) {
                    Files.createSymbolicLink(ours.resolve(entry.getFileName()), entry);
                }
            }
            theirs = theirs.resolve(step);
            ours = Files.createDirectory(ours.resolve(step));
        }
    }

    /** The argument that makes this the local repository of Maven, or Gradle's {@code mavenLocal()}. */
    public String argument() {
        return "-Dmaven.repo.local=" + folder;
    }

    /** The folder of our group. */
    public Path group() {
        return folder.resolve(GROUP);
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }
}
