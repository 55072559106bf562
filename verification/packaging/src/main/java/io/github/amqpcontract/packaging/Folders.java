package io.github.amqpcontract.packaging;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Lists, copies and deletes folders. */
final class Folders {
    private Folders() {}

    /** Empty if there is no such folder. */
    static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }

    static void copy(Path from, Path to) throws IOException {
        for (Path entry : list(from)) {
            Path copy = to.resolve(entry.getFileName());
            if (Files.isDirectory(entry)) {
                copy(entry, Files.createDirectories(copy));
            } else {
                Files.copy(entry, copy, REPLACE_EXISTING);
            }
        }
    }

    /** Deletes a link, and not what it leads to. */
    static void delete(Path folder) throws IOException {
        try (Stream<Path> entries = Files.walk(folder)) {
            for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(entry);
            }
        }
    }
}
