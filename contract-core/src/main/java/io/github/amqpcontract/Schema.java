package io.github.amqpcontract;

import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.codec.Codec;
import io.github.amqpcontract.codec.Codecs;
import io.github.amqpcontract.codec.PlainFormats;
import io.github.amqpcontract.codec.SchemaInternals;
import io.github.amqpcontract.wire.Sendable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a message. Most are JSON, with the fields, typed headers and constraints of a class; {@link #bytes()},
 * {@link #text()} and {@link #from} give other formats.
 *
 * <p>Immutable and thread-safe. The type is examined on first use. If it cannot be a schema, every call gives an Err
 * that says why, and so does the check of a contract that uses it.
 *
 * @param <T> the payload
 */
public final class Schema<T> {
    static {
        SchemaInternals.install(Schema::codec);
    }

    private final Class<T> type;
    private final List<Module> modules;
    private final boolean lenient;
    private final @Nullable Format<T> format;
    private final @Nullable Function<Encoded, Result<Schema<? extends T>, ValidationError>> chooser;

    /** Set without a lock: a codec's fields are final, and a race at worst looks it up twice. */
    private @Nullable Codec<T> codec;

    private Schema(
            Class<T> type,
            List<Module> modules,
            boolean lenient,
            @Nullable Format<T> format,
            @Nullable Function<Encoded, Result<Schema<? extends T>, ValidationError>> chooser) {
        this.format = format;
        this.chooser = chooser;
        this.type = type;
        this.modules = modules;
        this.lenient = lenient;
    }

    /** The schema of this type, with no Jackson modules of your own. */
    public static <T> Schema<T> of(Class<T> type) {
        return new Schema<>(type, List.of(), false, null, null);
    }

    /** A body of any bytes, sent as {@code application/octet-stream}. */
    public static Schema<byte[]> bytes() {
        return from(PlainFormats.BYTES);
    }

    /** A body of text, sent as {@code text/plain} in UTF-8. It is read in the charset that its content type names. */
    public static Schema<String> text() {
        return from(PlainFormats.TEXT);
    }

    /** The schema of a format other than JSON. It has no typed headers, and {@link #modules} has no effect on it. */
    @SuppressWarnings("NullAway") // a null type is reported by the check
    public static <T> Schema<T> from(Format<T> format) {
        return format == null ? of(null) : new Schema<>(format.type(), List.of(), false, format, null);
    }

    /** Adds your own Jackson modules. A later module's serializers win over an earlier one's. Nulls are skipped. */
    public Schema<T> modules(Module... modules) {
        if (modules == null || modules.length == 0 || format != null) {
            return this;
        }
        return new Schema<>(
                type,
                Stream.concat(this.modules.stream(), Arrays.stream(modules))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                lenient,
                null,
                chooser);
    }

    /**
     * Also reads what other producers write with another JSON type: {@code "5"} and {@code "true"} in the body and in
     * headers, null or nothing for an empty list, set or map, and Jackson's numeric forms of times. What is written does
     * not change.
     */
    public Schema<T> lenient() {
        return lenient || format != null ? this : new Schema<>(type, modules, true, null, chooser);
    }

    /** The same schema, but each message is decoded by the schema that this function chooses for it. */
    Schema<T> decodedBy(Function<Encoded, Result<Schema<? extends T>, ValidationError>> chooser) {
        return new Schema<>(type, modules, lenient, format, chooser);
    }

    /** A schema with the same options for one case of this sealed type. */
    <U> Schema<U> forCase(Class<U> member) {
        return new Schema<>(member, modules, lenient, null, null);
    }

    @SuppressWarnings("NullAway") // a null type is reported by the check
    static <T> Schema<T> orMissing(@Nullable Schema<T> schema) {
        return schema == null ? of(null) : schema;
    }

    /** Its format; empty if it is the JSON of {@link #type()}. */
    public Optional<Format<T>> format() {
        return Optional.ofNullable(format);
    }

    /** The payload's class. */
    public Class<T> type() {
        return type;
    }

    /** A new mapper that is set up as this schema writes and reads bodies. Changing it has no effect on the schema. */
    public ObjectMapper mapper() {
        return codec().mapper();
    }

    /** The payload, or an Err with everything that {@link #encode} would refuse under the widest limits. */
    @CheckReturnValue
    @SuppressWarnings({"unchecked", "NullAway"}) // what encodes is a T
    public Result<T, ValidationError> validate(@Nullable Object payload) {
        return codec().encode(payload, Sendable.WIDEST).map(encoded -> (T) payload);
    }

    /** Reads a message under {@link Limits#defaults()}. */
    @CheckReturnValue
    public Result<T, ValidationError> decode(Encoded message) {
        return decode(message, Limits.defaults());
    }

    /**
     * Inflates, parses and validates a message. Whatever its bytes and headers, the result is Ok or Err. An
     * {@link OutOfMemoryError} says nothing about the message, and is thrown on.
     */
    @CheckReturnValue
    public Result<T, ValidationError> decode(Encoded message, Limits limits) {
        if (chooser == null || message == null) {
            return codec().decode(message, limits);
        }
        return chooser.apply(message)
                .flatMap(chosen -> chosen.decode(message, limits).<T>map(payload -> payload));
    }

    /** Validates a payload and writes its body and typed headers. The result has no destination and no id yet. */
    @CheckReturnValue
    public Result<Encoded, ValidationError> encode(T payload, Limits limits) {
        return codec().encode(payload, limits);
    }

    /** Why the type cannot be a schema. */
    List<String> problems() {
        return codec().problems();
    }

    /** What may go wrong with a type that can be a schema. */
    List<String> warnings() {
        return codec().warnings();
    }

    /** The {@link MessageId} component as text. */
    Optional<String> messageId(@Nullable T payload) {
        return codec().messageId(payload);
    }

    /** Why this component cannot fill a placeholder of a routing key. */
    Optional<String> keyProblem(String component) {
        return codec().keyProblem(component);
    }

    /** This component's text as it is on the wire. */
    Optional<String> keyValue(@Nullable T payload, String component) {
        return codec().keyValue(payload, component);
    }

    /** The names of the AMQP headers that its {@link Header} components travel in. */
    public Set<String> headerNames() {
        return codec().headerNames();
    }

    private Codec<T> codec() {
        Codec<T> known = codec;
        if (known == null) {
            known = format == null ? Codecs.json(type, modules, lenient) : format.codec();
            codec = known;
        }
        return known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema<?> that
                && Objects.equals(type, that.type)
                && modules.equals(that.modules)
                && lenient == that.lenient
                && Objects.equals(format, that.format);
    }

    @Override
    public int hashCode() {
        return 31 * Objects.hashCode(type) + modules.hashCode();
    }

    @Override
    public String toString() {
        return "Schema[" + (type == null ? null : type.getName()) + "]";
    }
}
