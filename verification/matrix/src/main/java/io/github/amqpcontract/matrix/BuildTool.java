package io.github.amqpcontract.matrix;

import io.github.amqpcontract.packaging.LinkedRepository;
import java.util.ArrayList;
import java.util.List;

/**
 * What builds a service. Each build writes its class paths to {@code target/runtime.classpath} and, if it has tests,
 * {@code target/test.classpath}.
 */
enum BuildTool {
    MAVEN("mvn --batch-mode --no-transfer-progress verify"),
    GRADLE("gradle --no-daemon --console=plain writeClasspath");

    private final String command;

    BuildTool(String command) {
        this.command = command;
    }

    List<String> command(LinkedRepository repository, List<String> options) {
        List<String> words = new ArrayList<>(List.of(command.split(" ", -1)));
        words.add(repository.argument());
        words.add("-Damqp-contract.version=" + BuildFacts.VERSION);
        words.addAll(options);
        return words;
    }
}
