package io.github.amqpcontract.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.JsonIssues;
import io.github.amqpcontract.codec.json.JsonMappers;
import io.github.amqpcontract.codec.json.MessageParser;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.wire.SharedBodies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes one type. Immutable, and shared by equal schemas. */
final class JsonCodec<T> implements Codec<T> {
    private final ObjectMapper mapper;
    private final TypeModel model;
    private final ComponentRoles roles;
    private final ObjectReader reader;
    private final ObjectWriter writer;
    private final List<String> problems;
    private final List<String> warnings;

    private JsonCodec(ObjectMapper mapper, TypeModel model, ComponentRoles roles) {
        this.mapper = mapper;
        this.model = model;
        this.roles = roles;
        this.reader = mapper.readerFor(model.root().type());
        this.writer = mapper.writerFor(model.root().type()).without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
        // It calls only write and read, which have all that they need by now.
        RoundTripCheck roundTrip = new RoundTripCheck(this, model, mapper);
        this.problems = List.copyOf(roundTrip.problems());
        this.warnings = Stream.concat(model.warnings().stream(), roundTrip.warnings().stream())
                .toList();
    }

    static <T> Codec<T> of(Class<T> type, List<Module> modules, boolean lenient) {
        ObjectMapper mapper = JsonMappers.mapper(modules, lenient);
        TypeModel model = TypeModel.of(type, mapper);
        List<String> problems = new ArrayList<>(model.problems());
        ComponentRoles roles = new ComponentRoles(model, mapper, problems::add);
        if (problems.isEmpty()) {
            problems.addAll(DefaultsCheck.problems(model, mapper, roles));
        }
        if (!problems.isEmpty()) {
            return new UnusableCodec<>(problems);
        }
        Codec<T> codec = new JsonCodec<>(mapper, model, roles);
        return codec.problems().isEmpty() ? codec : new UnusableCodec<>(codec.problems());
    }

    @Override
    public Optional<TypeModel> model() {
        return Optional.of(model);
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public List<String> problems() {
        return problems;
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
            return Result.ok(write(checked(payload, limits, true), writer, limits));
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.writing(e));
        }
    }

    @Override
    @SuppressWarnings("unchecked") // the reader is one of T
    public Result<T, ValidationError> decode(Encoded message, Limits limits) {
        try {
            MessageLimits.requireReadable(message, limits);
            return Result.ok((T) checked(read(message, reader, limits), limits, false));
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.reading(e));
        }
    }

    /** Writes a value without validating it. */
    Encoded write(Object value, ObjectWriter writer, Limits limits) throws IOException {
        Map<String, Object> headers = roles.headers(value);
        MessageLimits.requireHeadersFit(headers, limits);
        BodyBuffer body = new BodyBuffer(limits.maxBodyBytes());
        try (JsonGenerator json = JsonMappers.factory(limits).createGenerator(body)) {
            json.setCodec(mapper);
            try {
                writer.writeValue(json, value);
            } catch (IOException e) {
                requireNesting(json.getOutputContext(), limits);
                throw e;
            }
        }
        return SharedBodies.set(Encoded.builder("", ""), body.finish())
                .headers(headers)
                .contentType("application/json")
                .build();
    }

    /** Reads a value without validating it. */
    @Nullable
    Object read(Encoded message, ObjectReader reader, Limits limits) throws IOException {
        try (JsonParser json = new MessageParser(
                JsonMappers.factory(limits).createParser(MessageBodies.text(message, limits)),
                (owner, property, issues) -> roles.readHeader(owner, property, message.headers(), issues))) {
            json.setCodec(mapper);
            try {
                if (json.nextToken() == null) {
                    throw new InvalidPayloadException("", "the body is empty");
                }
                Object value = reader.readValue(json);
                if (json.nextToken() != null) {
                    throw new InvalidPayloadException("", "the body is not valid JSON: more follows its first value");
                }
                return value;
            } catch (IOException e) {
                requireNesting(json.getParsingContext(), limits);
                throw e;
            }
        }
    }

    private static void requireNesting(JsonStreamContext reached, Limits limits) throws InvalidPayloadException {
        if (reached.getNestingDepth() > limits.maxNesting()) {
            throw new InvalidPayloadException("", IssueText.tooDeep(limits.maxNesting()));
        }
    }

    private Object checked(@Nullable Object payload, Limits limits, boolean writing) throws InvalidPayloadException {
        if (payload == null) {
            throw new InvalidPayloadException("", "the payload is null");
        }
        PayloadValidator.check(model.root().shape(), payload, limits.maxNesting(), writing);
        return payload;
    }
}
