package io.github.amqpcontract.dlq.letter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.wire.BodyCharset;
import io.github.amqpcontract.wire.BodyInflation;
import io.github.amqpcontract.wire.SharedBodies;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one form in which the tools print, store and read a letter. Its body is there for a person, as {@code body} if it is
 * JSON, and otherwise as {@code bodyText} or {@code bodyBase64}. Where that would not give back the very bytes, as when they
 * were compressed or spaced in another way, {@code originalBase64} has those too.
 */
public final class LetterJson {
    /** For turning the form into bytes and back. It keeps every digit of a number. */
    public static final ObjectMapper MAPPER = mapper(
            StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build());

    /** A deeper body is written as text: inside our own object it could pass the depth that JSON tools allow. */
    private static final ObjectReader BODY_READER = mapper(
                    StreamReadConstraints.builder().maxNestingDepth(100).build())
            .reader()
            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

    private static final String ORIGINAL = "originalBase64";

    private LetterJson() {}

    private static ObjectMapper mapper(StreamReadConstraints limits) {
        return JsonMapper.builder(
                        JsonFactory.builder().streamReadConstraints(limits).build())
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .build();
    }

    /** Mask the letter first, unless its sensitive values may be shown. */
    public static ObjectNode write(DeadLetter letter) {
        Encoded raw = letter.raw();
        ObjectNode json = MAPPER.createObjectNode()
                .put("id", letter.messageId().orElse(null))
                .put("queue", letter.queue().orElse(null))
                .put("kind", letter.kind())
                .put("reason", letter.reason());
        letter.rootCause().ifPresent(cause -> json.put("rootCause", cause));
        letter.frames().forEach(frame -> json.withArrayProperty("frames").add(frame));
        letter.service().ifPresent(service -> json.put("service", service));
        letter.host().ifPresent(host -> json.put("host", host));
        letter.causedBy().ifPresent(id -> json.put("causedBy", id));
        json.put("attempts", letter.knownAttempts().isPresent() ? Integer.valueOf(letter.attempts()) : null)
                .put("time", letter.time().map(Instant::toString).orElse(null))
                .put("exchange", letter.exchange().orElse(null))
                .put("routingKey", letter.routingKey())
                .put("correlationId", raw.correlationId().orElse(null))
                .put("contentType", raw.contentType().orElse(null));
        raw.contentEncoding().ifPresent(encoding -> json.put("contentEncoding", encoding));
        raw.replyTo().ifPresent(address -> json.put("replyTo", address));
        raw.type().ifPresent(type -> json.put("type", type));
        raw.appId().ifPresent(app -> json.put("appId", app));
        raw.userId().ifPresent(user -> json.put("userId", user));
        raw.timestamp().ifPresent(time -> json.put("timestamp", time.toString()));
        raw.priority().ifPresent(priority -> json.put("priority", priority));
        raw.expiration().ifPresent(time -> json.put("expiration", time.toMillis()));
        if (letter.isMasked()) {
            json.put("masked", true);
        }
        ObjectNode types = MAPPER.createObjectNode();
        json.set("headers", HeaderJson.write(raw.headers(), JsonPointer.empty(), types));
        if (!types.isEmpty()) {
            json.set("headerTypes", types);
        }
        json.setAll(readable(raw));
        if (!Arrays.equals(bytes(json, raw), SharedBodies.of(raw))) {
            json.put(ORIGINAL, Base64.getEncoder().encodeToString(SharedBodies.of(raw)));
        }
        return json;
    }

    /** A header's value as the tools show it. */
    public static String text(@Nullable Object header) {
        JsonNode json = HeaderJson.write(header, JsonPointer.empty(), MAPPER.createObjectNode());
        return json.isTextual() ? json.textValue() : json.toString();
    }

    /** The body, inflated unless it is then larger than a worker would take by default. */
    public static BodyView wholeBody(Encoded message) {
        int limit = Math.max(message.bodySize(), Limits.defaults().maxBodyBytes());
        BodyView view = BodyView.of(message, BodyView.isBinary(message), limit);
        return view.cut()
                ? BodyView.of(message.toBuilder().contentEncoding(null).build(), true, limit)
                : view;
    }

    private static ObjectNode readable(Encoded message) {
        BodyView view = wholeBody(message);
        ObjectNode json = MAPPER.createObjectNode();
        Optional<JsonNode> tree = view.base64() ? Optional.empty() : parse(view.text());
        return tree.isPresent()
                ? json.set("body", tree.get())
                : json.put(view.base64() ? "bodyBase64" : "bodyText", view.text());
    }

    private static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(BODY_READER.readTree(text)).filter(node -> !node.isMissingNode());
        } catch (IOException | NumberFormatException notJson) {
            return Optional.empty();
        }
    }

    /**
     * The message as it was first addressed. Of the form, only a body is required. It also reads a message as RabbitMQ's
     * management API gives it, with its properties in an object of their own.
     *
     * @throws IllegalArgumentException if there is no body, or a value does not fit its field
     */
    public static Encoded read(JsonNode saved) {
        try {
            Encoded bare = withoutBody(saved);
            Encoded shown =
                    SharedBodies.set(bare.toBuilder(), bytes(saved, bare)).build();
            if (!saved.path(ORIGINAL).isTextual()) {
                return shown;
            }
            Encoded original = SharedBodies.set(
                            bare.toBuilder(),
                            Base64.getDecoder().decode(saved.path(ORIGINAL).textValue()))
                    .build();
            if (Arrays.equals(bytes(readable(original), bare), SharedBodies.of(shown))) {
                return original;
            }
            // Someone has changed the body in the file.
            return BodyInflation.isCompressed(shown)
                    ? shown.toBuilder().contentEncoding(null).build()
                    : shown;
        } catch (DateTimeException notATime) {
            throw new IllegalArgumentException(notATime);
        }
    }

    private static Encoded withoutBody(JsonNode saved) {
        JsonNode timestamp = field(saved, "timestamp");
        JsonNode priority = field(saved, "priority");
        JsonNode expiration = field(saved, "expiration");
        Encoded.Builder message = Encoded.builder(
                        saved.path("exchange").asText(""),
                        field(saved, "routingKey", "routing_key").asText(""))
                .messageId(field(saved, "id", "messageId", "message_id").asText(null))
                .correlationId(field(saved, "correlationId", "correlation_id").asText(null))
                .contentType(field(saved, "contentType", "content_type").asText(null))
                .contentEncoding(
                        field(saved, "contentEncoding", "content_encoding").asText(null))
                .replyTo(field(saved, "replyTo", "reply_to").asText(null))
                .type(field(saved, "type").asText(null))
                .appId(field(saved, "appId", "app_id").asText(null))
                .userId(field(saved, "userId", "user_id").asText(null))
                .priority(priority.isMissingNode() ? null : priority.asInt())
                .expiration(expiration.isMissingNode() ? null : Duration.ofMillis(expiration.asLong()));
        if (!timestamp.isMissingNode()) {
            message.timestamp(
                    timestamp.isNumber()
                            ? Instant.ofEpochSecond(timestamp.asLong())
                            : Instant.parse(timestamp.asText()));
        }
        ObjectNode types = MAPPER.createObjectNode();
        saved.path("headerTypes").properties().forEach(type -> types.set(type.getKey(), type.getValue()));
        saved.path("binaryHeaders")
                .forEach(name -> types.put(pointer(name.asText()).toString(), "bytes"));
        saved.path("dateHeaders")
                .forEach(name -> types.put(pointer(name.asText()).toString(), "timestamp"));
        field(saved, "headers")
                .properties()
                .forEach(header -> message.header(
                        header.getKey(), HeaderJson.read(header.getValue(), pointer(header.getKey()), types)));
        return message.build();
    }

    private static JsonPointer pointer(String header) {
        return JsonPointer.empty().appendProperty(header);
    }

    /** The first of these that the message or its properties have. */
    private static JsonNode field(JsonNode saved, String... names) {
        return Stream.of(names)
                .flatMap(name ->
                        Stream.of(saved.path(name), saved.path("properties").path(name)))
                .filter(value -> !value.isMissingNode() && !value.isNull())
                .findFirst()
                .orElse(MAPPER.missingNode());
    }

    private static byte[] bytes(JsonNode saved, Encoded properties) {
        // The JDK can only read some charsets.
        Charset charset = BodyCharset.of(properties).canEncode() ? BodyCharset.of(properties) : UTF_8;
        if (saved.has("body")) {
            return saved.get("body").toString().getBytes(charset);
        }
        String text = field(saved, "bodyText", "bodyBase64", "payload").textValue();
        if (text == null) {
            throw new IllegalArgumentException("it has no body");
        }
        if (saved.has("bodyBase64") || saved.path("payload_encoding").asText().equals("base64")) {
            return Base64.getMimeDecoder().decode(text);
        }
        return text.getBytes(saved.has("payload") ? UTF_8 : charset);
    }
}
