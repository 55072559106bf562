package io.github.amqpcontract.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes one type. Immutable, and shared by equal schemas. */
final class JsonCodec<T> implements Codec<T> {
    private final ObjectMapper mapper;
    private final ValueShape shape;
    private final CompiledCheck compiledCheck;
    private final ComponentRoles roles;
    private final ObjectReader reader;
    private final ObjectWriter writer;

    private JsonCodec(ObjectMapper mapper, Class<T> type, ValueShape shape, ComponentRoles roles) {
        this.mapper = mapper;
        this.shape = shape;
        this.compiledCheck = new CompiledCheck(shape);
        this.roles = roles;
        this.reader = mapper.readerFor(type);
        this.writer = mapper.writerFor(type);
    }

    static <T> Codec<T> of(Class<T> type, List<Module> modules) {
        ObjectMapper mapper = JsonMappers.mapper(modules);
        TypeExaminer examiner = new TypeExaminer(mapper);
        ValueShape shape = examiner.root(type);
        ComponentRoles roles = new ComponentRoles(type, shape, mapper, examiner::problem);
        return examiner.problems().isEmpty()
                ? new JsonCodec<>(mapper, type, shape, roles)
                : new UnusableCodec<>(examiner.problems());
    }

    @Override
    public List<String> problems() {
        return List.of();
    }

    @Override
    public Set<String> headerNames() {
        return roles.headerNames();
    }

    @Override
    public Optional<String> messageId(@Nullable Object payload) {
        return roles.messageId(payload);
    }

    @Override
    public Optional<String> keyProblem(String component) {
        return roles.keyProblem(component);
    }

    @Override
    public Optional<String> keyValue(@Nullable Object payload, String component) {
        return roles.keyValue(payload, component);
    }

    @Override
    public ObjectMapper mapper() {
        // We look for trailing tokens ourselves: the feature trips deserializers that read a part through the mapper.
        return mapper.copy().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    @Override
    public Result<Encoded, ValidationError> encode(@Nullable Object payload, Limits limits) {
        try {
            MessageLimits.requireUsable(limits);
            Object valid = checked(payload, limits);
            Map<String, Object> headers = roles.headers(valid);
            MessageLimits.requireHeadersFit(headers, limits);
            MessageBodies.Bounded body = new MessageBodies.Bounded(limits.maxBodyBytes());
            try (JsonGenerator json = JsonMappers.factory(limits).createGenerator(body)) {
                json.setCodec(mapper);
                try {
                    writer.writeValue(json, valid);
                } catch (IOException e) {
                    requireNesting(json.getOutputContext(), limits);
                    throw e;
                }
            }
            return Result.ok(Encoded.builder("", "")
                    .body(body.bytes())
                    .headers(headers)
                    .contentType("application/json")
                    .build());
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.writing(e));
        }
    }

    @Override
    public Result<T, ValidationError> decode(Encoded message, Limits limits) {
        try {
            MessageLimits.requireReadable(message, limits);
            return Result.ok(checked(parse(message, limits), limits));
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.reading(e));
        }
    }

    private @Nullable T parse(Encoded message, Limits limits) throws IOException {
        try (JsonParser json = JsonMappers.factory(limits).createParser(MessageBodies.text(message, limits))) {
            json.setCodec(mapper);
            try {
                return parse(json, message);
            } catch (IOException e) {
                requireNesting(json.getParsingContext(), limits);
                throw e;
            }
        }
    }

    private static void requireNesting(JsonStreamContext reached, Limits limits) throws InvalidPayloadException {
        if (reached.getNestingDepth() > limits.maxNesting()) {
            throw new InvalidPayloadException("", PayloadValidator.tooDeep(limits.maxNesting()));
        }
    }

    private @Nullable T parse(JsonParser json, Encoded message) throws IOException {
        if (json.nextToken() == null) {
            throw new InvalidPayloadException("", "the body is empty");
        }
        ObjectReader source = roles.headerNames().isEmpty()
                ? reader
                : reader.withAttribute(
                        ComponentRoles.Received.class, new ComponentRoles.Received(roles, message.headers()));
        T payload = source.readValue(json);
        if (json.nextToken() != null) {
            throw new InvalidPayloadException("", "the body is not valid JSON: more follows its first value");
        }
        return payload;
    }

    private <V> V checked(@Nullable V payload, Limits limits) throws InvalidPayloadException {
        if (payload == null) {
            throw new InvalidPayloadException("", "the payload is null");
        }
        if (!compiledCheck.passes(payload, limits.maxNesting())) {
            PayloadValidator.check(shape, payload, limits.maxNesting());
        }
        return payload;
    }
}
