package io.github.amqpcontract.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.wire.History;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Tallies messages that were saved to files. */
public final class MessageFiles {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private MessageFiles() {}

    /** Each file is one message's body. */
    public static void readBodies(List<Path> paths, TrafficTally tally) throws IOException {
        tally.observe();
        for (Path file : files(paths)) {
            try (InputStream in = Files.newInputStream(file)) {
                tally.add(Encoded.builder("", "")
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
                            JSON.readerFor(JsonNode.class).readValues(in)) {
                for (; saved.hasNextValue(); number++) {
                    unmatched += tally(Objects.requireNonNullElse(saved.nextValue(), JSON.nullNode()), tallies) ? 0 : 1;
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

    private static boolean tally(JsonNode saved, List<TrafficTally> tallies) throws JsonProcessingException {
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

    /** Reads the form of {@code dlq show --json}, and that of the management API. */
    private static Encoded message(JsonNode saved) throws JsonProcessingException {
        JsonNode key = saved.has("routing_key") ? saved.path("routing_key") : saved.path("routingKey");
        if (!key.isTextual() && !saved.path("queue").isTextual()) {
            throw new IllegalArgumentException("no destination");
        }
        JsonNode properties = saved.path("properties");
        Encoded.Builder message = Encoded.builder(saved.path("exchange").asText(""), key.asText(""))
                .body(body(saved))
                .messageId(saved.path("id").asText(properties.path("message_id").textValue()))
                .contentType(saved.path("contentType")
                        .asText(properties.path("content_type").textValue()))
                .contentEncoding(properties.path("content_encoding").textValue());
        for (Map.Entry<String, JsonNode> header :
                (saved.has("headers") ? saved : properties).path("headers").properties()) {
            message.header(header.getKey(), JSON.treeToValue(header.getValue(), Object.class));
        }
        // A retry or a delayed message has come by way of other exchanges.
        Encoded arrived = message.build();
        return message.to(History.firstExchange(arrived).orElse(arrived.exchange()), History.firstKey(arrived))
                .build();
    }

    private static byte[] body(JsonNode saved) throws JsonProcessingException {
        if (saved.has("body")) {
            return JSON.writeValueAsBytes(saved.get("body"));
        }
        String text = Stream.of("bodyText", "bodyBase64", "payload")
                .flatMap(name -> Stream.ofNullable(saved.path(name).textValue()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no body"));
        return saved.has("bodyBase64")
                        || saved.path("payload_encoding").asText().equals("base64")
                ? Base64.getMimeDecoder().decode(text)
                : text.getBytes(UTF_8);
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
