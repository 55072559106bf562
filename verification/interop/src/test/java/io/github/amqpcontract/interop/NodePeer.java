package io.github.amqpcontract.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The Node peer, as a process on one test's virtual host. Its commands are in peer/main.js. */
final class NodePeer implements AutoCloseable {
    static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private static final File FOLDER = new File("target/peer");
    private static boolean installed;

    private final Process process;
    private final Writer commands;
    private final Path log;
    private final BlockingQueue<JsonNode> answers = new LinkedBlockingQueue<>();
    private final BlockingQueue<JsonNode> seen = new LinkedBlockingQueue<>();
    private boolean limitsRequeues;

    NodePeer(TestBroker broker) throws Exception {
        install();
        log = Files.createTempFile(FOLDER.toPath(), "stderr", ".log");
        ProcessBuilder node =
                new ProcessBuilder("node", "main.js").directory(FOLDER).redirectError(log.toFile());
        node.environment().put("AMQP_URL", broker.uri());
        process = node.start();
        commands = process.outputWriter(UTF_8);
        new Thread(this::listen, "peer").start();
    }

    private static synchronized void install() throws Exception {
        if (!installed) {
            File output = new File(FOLDER, "npm.log");
            Process npm = new ProcessBuilder(
                            "npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund")
                    .directory(FOLDER)
                    .redirectErrorStream(true)
                    .redirectOutput(output)
                    .start();
            installed = npm.waitFor(3, TimeUnit.MINUTES) && npm.exitValue() == 0;
            npm.destroyForcibly();
            assertThat(installed)
                    .as("npm ci succeeds: %s", Files.readString(output.toPath()))
                    .isTrue();
        }
    }

    /** Reads JSON that may be written as JavaScript would. */
    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException malformed) {
            throw new IllegalArgumentException(text, malformed);
        }
    }

    /** Runs a command, and gives its result. */
    JsonNode run(String command) throws Exception {
        commands.write(json(command) + "\n");
        commands.flush();
        JsonNode answer = next(answers);
        if (answer.has("failed")) {
            throw new AssertionError("The peer failed: " + answer.get("failed").asText());
        }
        return answer.get("done");
    }

    JsonNode declare() throws Exception {
        return run("{op: 'declare', limitsRequeues: " + limitsRequeues + "}");
    }

    /** From now on it declares as 3.0.0-beta.8 and later do, and not as beta.5. */
    void limitRequeues() {
        limitsRequeues = true;
    }

    /** The next message that reached one of its handlers: the validated payload and headers, and the raw properties. */
    JsonNode awaitSeen() throws Exception {
        return next(seen).get("seen");
    }

    /** The messages not awaited so far. A command's answer follows all that was written before it. */
    List<JsonNode> rest() throws Exception {
        declare();
        return List.copyOf(seen);
    }

    private JsonNode next(BlockingQueue<JsonNode> lines) throws Exception {
        JsonNode line = lines.poll(60, TimeUnit.SECONDS);
        assertThat(line)
                .as("a line from the peer, whose stderr is: %s", Files.readString(log))
                .isNotNull();
        return line;
    }

    private void listen() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines().map(NodePeer::json).forEach(line -> (line.has("seen") ? seen : answers).add(line));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        commands.close();
        if (!process.waitFor(10, TimeUnit.SECONDS)) {
            process.destroyForcibly();
        }
    }
}
