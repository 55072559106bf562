package io.github.amqpcontract.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.wire.Sendable;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes one type. Immutable, and shared by equal schemas. */
public final class Codec<T> {
    /** A program that makes new modules again and again must not fill the heap with codecs. */
    private static final int MAX_SHARED_PER_TYPE = 16;

    private static final ClassValue<Map<List<Module>, Codec<?>>> SHARED = new ClassValue<>() {
        @Override
        protected Map<List<Module>, Codec<?>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private final ObjectMapper mapper;
    private final List<String> problems;
    private final Shape shape;
    private final Shortcut shortcut;
    private final Roles roles;
    private final ObjectReader reader;
    private final ObjectWriter writer;

    private Codec(ObjectMapper mapper, Class<?> type, Shape shape, Roles roles, List<String> problems) {
        this.mapper = mapper;
        this.shape = shape;
        this.shortcut = new Shortcut(shape);
        this.roles = roles;
        this.problems = List.copyOf(problems);
        this.reader = problems.isEmpty() ? mapper.readerFor(type) : mapper.reader();
        this.writer = problems.isEmpty() ? mapper.writerFor(type) : mapper.writer();
    }

    @SuppressWarnings("unchecked") // the codecs of a class are all for that class
    public static <T> Codec<T> of(@Nullable Class<T> type, List<Module> modules) {
        if (type == null) {
            return unusable("the payload type is null. Pass a record's class.");
        }
        Map<List<Module>, Codec<?>> shared = SHARED.get(type);
        Codec<?> codec = shared.get(modules);
        if (codec == null) {
            // Outside any lock: planning runs the static initializers of the user's types.
            codec = plan(type, modules);
            if (shared.size() < MAX_SHARED_PER_TYPE) {
                shared.put(modules, codec);
            }
        }
        return (Codec<T>) codec;
    }

    private static <T> Codec<T> plan(Class<T> type, List<Module> modules) {
        try {
            ObjectMapper mapper = Json.mapper(modules);
            Planner planner = new Planner(mapper);
            Shape shape = planner.root(type);
            Roles roles = new Roles(type, shape, mapper, planner::problem);
            return new Codec<>(mapper, type, shape, roles, planner.problems());
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            return unusable(type.getSimpleName() + " cannot be examined: " + JsonIssues.describe(e));
        }
    }

    private static <T> Codec<T> unusable(String problem) {
        ObjectMapper mapper = Json.mapper(List.of());
        Shape shape = new Shape.Leaf(Object.class);
        return new Codec<>(
                mapper, Object.class, shape, new Roles(Object.class, shape, mapper, p -> {}), List.of(problem));
    }

    public List<String> problems() {
        return problems;
    }

    public Roles roles() {
        return roles;
    }

    public ObjectMapper mapper() {
        // We look for trailing tokens ourselves: the feature trips deserializers that read a part through the mapper.
        return mapper.copy().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // what encodes is a T
    public Result<T, ValidationError> validate(@Nullable Object payload) {
        return encode(payload, Sendable.WIDEST).map(encoded -> (T) payload);
    }

    public Result<Encoded, ValidationError> encode(@Nullable Object payload, Limits limits) {
        try {
            requireUsable(limits);
            Object valid = checked(payload, limits);
            Map<String, Object> headers = roles.headers(valid);
            requireHeadersFit(headers, limits);
            Bodies.Bounded body = new Bodies.Bounded(limits.maxBodyBytes());
            try (JsonGenerator json = Json.factory(limits).createGenerator(body)) {
                json.setCodec(mapper);
                writer.writeValue(json, valid);
            }
            return Result.ok(Encoded.builder("", "")
                    .body(body.bytes())
                    .headers(headers)
                    .contentType("application/json")
                    .build());
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.writing(e, limits));
        }
    }

    public Result<T, ValidationError> decode(Encoded message, Limits limits) {
        try {
            requireUsable(limits);
            if (message == null) {
                throw new Refusal("", "the message is null");
            }
            requireHeadersFit(message.headers(), limits);
            return Result.ok(checked(parse(message, limits), limits));
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            return Result.err(JsonIssues.reading(e, limits));
        }
    }

    private @Nullable T parse(Encoded message, Limits limits) throws IOException {
        CharBuffer text = Bodies.text(message, limits);
        try (JsonParser json = Json.factory(limits).createParser(text.array(), text.position(), text.remaining())) {
            json.setCodec(mapper);
            if (json.nextToken() == null) {
                throw new Refusal("", "the body is empty");
            }
            ObjectReader source = roles.headerNames().isEmpty()
                    ? reader
                    : reader.withAttribute(Roles.Received.class, new Roles.Received(roles, message.headers()));
            T payload = source.readValue(json);
            if (json.nextToken() != null) {
                throw new Refusal("", "the body is not valid JSON: more follows its first value");
            }
            return payload;
        }
    }

    private <V> V checked(@Nullable V payload, Limits limits) throws Refusal {
        if (payload == null) {
            throw new Refusal("", "the payload is null");
        }
        if (!shortcut.passes(payload, limits.maxNesting())) {
            Walk.check(shape, payload, limits.maxNesting());
        }
        return payload;
    }

    private void requireUsable(Limits limits) throws Refusal {
        if (!problems.isEmpty()) {
            throw new Refusal(problems.stream().map(text -> Issue.of("", text)).toList());
        }
        String problem = Sendable.limitsProblem(limits).orElse(null);
        if (problem != null) {
            throw new Refusal("", problem);
        }
    }

    private static void requireHeadersFit(Map<String, ? extends @Nullable Object> headers, Limits limits)
            throws Refusal {
        int bytes = Sendable.headerBytes(headers);
        if (bytes > limits.maxHeaderBytes()) {
            // What retries and the broker added must not push a message over the limit that it was sent under.
            Map<String, @Nullable Object> own = new HashMap<>(headers);
            own.keySet().removeIf(name -> name != null && Roles.isReserved(name));
            bytes = Sendable.headerBytes(own);
        }
        if (bytes > limits.maxHeaderBytes()) {
            throw new Refusal("headers", Sendable.overLimit(bytes, limits.maxHeaderBytes(), "maxHeaderBytes"));
        }
    }
}
