package io.github.amqpcontract.cli.verify;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.dlq.letter.LetterJson;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.MessageVersion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Tallies messages that were saved to files. */
public final class MessageFiles {
    private MessageFiles() {}

    /** Each file is one message's body, in this version of its schema. */
    public static void readBodies(List<Path> paths, int version, TrafficTally tally) throws IOException {
        tally.observe();
        for (Path file : files(paths)) {
            try (InputStream in = Files.newInputStream(file)) {
                tally.add(MessageVersion.stamp(Encoded.builder("", ""), version)
                        .body(in.readNBytes(Limits.defaults().maxBodyBytes() + 1))
                        .build());
            }
        }
    }

    /** Each file has whole messages, in an array or one after another. Gives the number that belong to no subject. */
    public static long readMessages(List<Path> paths, List<TrafficTally> tallies) throws IOException {
        tallies.forEach(TrafficTally::observe);
        long unmatched = 0;
        for (Path file : files(paths)) {
            int number = 1;
            try (InputStream in = Files.newInputStream(file);
                    MappingIterator<JsonNode> saved =
                            LetterJson.MAPPER.readerFor(JsonNode.class).readValues(in)) {
                for (; saved.hasNextValue(); number++) {
                    JsonNode next = Objects.requireNonNullElse(saved.nextValue(), NullNode.getInstance());
                    if (next.path("masked").asBoolean()) {
                        throw new IOException(
                                "Message " + number + " of " + file + " was saved with its sensitive values"
                                        + " masked, so it cannot be checked. Save it again with --reveal.");
                    }
                    unmatched += tally(next, tallies) ? 0 : 1;
                }
            } catch (JsonProcessingException | IllegalArgumentException unreadable) {
                // The parser's own words would quote the payload.
                throw new IOException(
                        "Message " + number + " of " + file
                                + " is not a JSON object with a body, and a queue or a routingKey."
                                + " If each file is one message's body, name their source with --source.",
                        unreadable);
            }
        }
        return unmatched;
    }

    private static boolean tally(JsonNode saved, List<TrafficTally> tallies) {
        Encoded message = message(saved);
        String queue = saved.path("queue").textValue();
        List<TrafficTally> candidates = tallies.stream()
                .filter(tally -> queue == null || tally.subject().isOn(queue))
                .toList();
        List<TrafficTally> receivers = queue != null && candidates.size() == 1
                ? candidates
                : candidates.stream()
                        .filter(tally -> tally.subject().receives(message))
                        .toList();
        receivers.forEach(tally -> tally.add(message));
        return !receivers.isEmpty();
    }

    private static Encoded message(JsonNode saved) {
        if (Stream.of("routingKey", "routing_key", "queue")
                .noneMatch(name -> saved.path(name).isTextual())) {
            throw new IllegalArgumentException("no destination");
        }
        // A retry or a delayed message has come by way of other exchanges.
        Encoded arrived = LetterJson.read(saved);
        return arrived.toBuilder()
                .to(History.firstExchange(arrived).orElse(arrived.exchange()), History.firstKey(arrived))
                .build();
    }

    private static List<Path> files(List<Path> paths) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            if (!Files.exists(path)) {
                throw new IOException(path + " does not exist.");
            }
            try (Stream<Path> found =
                    Files.isDirectory(path) ? Files.list(path).filter(Files::isRegularFile) : Stream.of(path)) {
                found.sorted().forEach(files::add);
            }
        }
        return files;
    }
}
