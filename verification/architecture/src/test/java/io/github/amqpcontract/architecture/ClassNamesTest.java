package io.github.amqpcontract.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** It reads the sources, so that tests and the sample projects outside the build count too. */
class ClassNamesTest {
    private static final Set<String> NOT_SOURCES = Set.of("target", "node_modules");

    /** The formatter indents every other declaration. */
    private static final Pattern TOP_LEVEL =
            Pattern.compile("^(?:[a-z-]+ )*(?:class|@?interface|record|enum) (\\w+)", Pattern.MULTILINE);

    @Test
    void noTwoTopLevelClassesShareASimpleName() throws IOException {
        Map<String, List<Path>> files = new TreeMap<>();
        collect(PublishedModule.REPOSITORY, files);

        assertThat(files).containsKeys("Worker", "ClassNamesTest");
        assertThat(files.entrySet().stream().filter(name -> name.getValue().size() > 1))
                .isEmpty();
    }

    private static void collect(Path folder, Map<String, List<Path>> files) throws IOException {
        try (var entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                if (Files.isDirectory(entry) && !name.startsWith(".") && !NOT_SOURCES.contains(name)) {
                    collect(entry, files);
                } else if (name.endsWith(".java")) {
                    TOP_LEVEL
                            .matcher(Files.readString(entry))
                            .results()
                            .forEach(declared -> files.computeIfAbsent(declared.group(1), absent -> new ArrayList<>())
                                    .add(PublishedModule.REPOSITORY.relativize(entry)));
                }
            }
        }
    }
}
