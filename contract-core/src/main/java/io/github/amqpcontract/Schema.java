package io.github.amqpcontract;

import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.codec.Codec;
import io.github.amqpcontract.codec.Codecs;
import io.github.amqpcontract.codec.PlainFormats;
import io.github.amqpcontract.codec.SchemaInternals;
import io.github.amqpcontract.sensitive.SensitivePathFinder;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.wire.MessageVersion;
import io.github.amqpcontract.wire.Sendable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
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
        SensitivePaths.install(Schema::sensitivePaths);
    }

    /** Picks the schema that decodes a message, from among these. */
    private record Chooser<T>(
            Function<Encoded, Result<Schema<? extends T>, ValidationError>> choose, List<Schema<?>> among) {}

    private final Class<T> type;
    private final List<Module> modules;
    private final boolean lenient;
    private final @Nullable Format<T> format;
    private final @Nullable Chooser<T> chooser;
    private final SchemaVersions versions;

    /** Set without a lock: a codec's fields are final, and a race at worst looks it up twice. */
    private @Nullable Codec<T> codec;

    /** Set without a lock, in the same way. */
    private @Nullable List<String> versionProblems;

    /** Set without a lock, in the same way. */
    private @Nullable SensitivePaths sensitivePaths;

    /** Set without a lock, in the same way. In a contract for Spring AMQP, each reply asks for it. */
    private @Nullable Schema<T> lenientForm;

    private Schema(
            Class<T> type,
            List<Module> modules,
            boolean lenient,
            @Nullable Format<T> format,
            @Nullable Chooser<T> chooser,
            SchemaVersions versions) {
        this.versions = versions;
        this.format = format;
        this.chooser = chooser;
        this.type = type;
        this.modules = modules;
        this.lenient = lenient;
    }

    /** The schema of this type, with no Jackson modules of your own. */
    public static <T> Schema<T> of(Class<T> type) {
        return new Schema<>(type, List.of(), false, null, null, SchemaVersions.FIRST);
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
        return format == null
                ? of(null)
                : new Schema<>(format.type(), List.of(), false, format, null, SchemaVersions.FIRST);
    }

    /** Adds your own Jackson modules. A later module's serializers win over an earlier one's. Nulls are skipped. */
    public Schema<T> modules(Module... modules) {
        if (modules == null || modules.length == 0) {
            return this;
        }
        SchemaVersions earlier = versions.mapped(schema -> Optional.of(schema.modules(modules)));
        if (format != null) {
            return with(earlier);
        }
        return new Schema<>(
                type,
                Stream.concat(this.modules.stream(), Arrays.stream(modules))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                lenient,
                null,
                chooser,
                earlier);
    }

    /**
     * Also reads what other producers write with another JSON type: {@code "5"} and {@code "true"} in the body and in
     * headers, null or nothing for an empty list, set or map, and Jackson's numeric forms of times. What is written does
     * not change.
     */
    public Schema<T> lenient() {
        Schema<T> known = lenientForm;
        if (known == null) {
            SchemaVersions earlier = versions.mapped(schema -> Optional.of(schema.lenient()));
            known = new Schema<>(type, modules, format == null, format, chooser, earlier);
            lenientForm = known;
        }
        return known;
    }

    /**
     * Gives the message's shape a number, from 1, which travels in a header. A message with no such header is of version
     * 1, as is a schema that never calls this. A message of any other version than this one and those that it
     * {@linkplain #upgrade upgrades} is invalid, so deploy the readers before the writers.
     */
    public Schema<T> version(int version) {
        return with(versions.at(version));
    }

    /**
     * Also reads an earlier version. Its body and typed headers are validated as that type, with this schema's modules,
     * then converted, and the result is validated again. If the function throws, the message is invalid. The function may
     * run more than once for a message, and on any thread.
     */
    public <O> Schema<T> upgrade(int version, Class<O> type, Function<? super O, ? extends T> convert) {
        return upgrade(version, new Schema<>(type, modules, false, null, null, SchemaVersions.FIRST), convert);
    }

    /** As {@link #upgrade(int, Class, Function)}, for an earlier version with another format or modules of its own. */
    @SuppressWarnings("unchecked") // the function only ever gets what this schema has decoded
    public <O> Schema<T> upgrade(int version, Schema<O> schema, Function<? super O, ? extends T> convert) {
        Schema<O> earlier = lenient ? orMissing(schema).lenient() : orMissing(schema);
        return with(versions.plus(new SchemaVersions.Upgrade(version, earlier, (Function<Object, ?>) convert)));
    }

    private Schema<T> with(SchemaVersions other) {
        return new Schema<>(type, modules, lenient, format, chooser, other);
    }

    /** The same schema, but each message is decoded by the schema that this function chooses for it. */
    Schema<T> decodedBy(List<Schema<?>> among, Function<Encoded, Result<Schema<? extends T>, ValidationError>> choose) {
        return new Schema<>(type, modules, lenient, format, new Chooser<>(choose, among), versions);
    }

    /**
     * A schema with the same options for one case of this sealed type.
     *
     * @param earlierCase finds the same case in the schema of an earlier version
     */
    <U> Schema<U> forCase(Class<U> member, Function<Schema<?>, Optional<Schema<?>>> earlierCase) {
        return new Schema<>(member, modules, lenient, null, null, versions.mapped(earlierCase));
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

    /** The version that it writes. */
    public int version() {
        return versions.current();
    }

    /** The schemas of the earlier versions that it reads, by their numbers. */
    public SortedMap<Integer, Schema<?>> upgrades() {
        SortedMap<Integer, Schema<?>> byVersion = new TreeMap<>();
        versions.upgrades().forEach(upgrade -> byVersion.put(upgrade.from(), upgrade.schema()));
        return Collections.unmodifiableSortedMap(byVersion);
    }

    /** Plain bytes have no shape, so they read every version. */
    boolean isPlainBytes() {
        return PlainFormats.BYTES.equals(format) && versions.equals(SchemaVersions.FIRST);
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
     * Inflates, parses, validates and upgrades a message. Whatever its bytes and headers, the result is Ok or Err. An
     * {@link OutOfMemoryError} says nothing about the message, and is thrown on.
     */
    @CheckReturnValue
    public Result<T, ValidationError> decode(Encoded message, Limits limits) {
        if (chooser != null && message != null) {
            return chooser.choose
                    .apply(message)
                    .flatMap(chosen -> chosen.decode(message, limits).<T>map(payload -> payload));
        }
        if (!versionProblems().isEmpty()) {
            return unusableVersions();
        }
        return message == null
                        || versions.isCurrent(message)
                        || isPlainBytes()
                        || !codec().problems().isEmpty()
                ? decodeBody(message, limits)
                : versions.upgrade(message, limits, this);
    }

    /** Reads a message as this type, whatever version it names. */
    @SuppressWarnings("NullAway") // the codec reports a null message
    Result<T, ValidationError> decodeBody(@Nullable Encoded message, Limits limits) {
        return codec().decode(message, limits);
    }

    /** Validates a payload and writes its body, typed headers and version. The result has no destination and no id yet. */
    @CheckReturnValue
    public Result<Encoded, ValidationError> encode(T payload, Limits limits) {
        if (!versionProblems().isEmpty()) {
            return unusableVersions();
        }
        Result<Encoded, ValidationError> encoded = codec().encode(payload, limits);
        return version() == 1
                ? encoded
                : encoded.map(
                        valid -> MessageVersion.stamp(valid.reopen(), version()).build());
    }

    private <V> Result<V, ValidationError> unusableVersions() {
        return Result.err(ValidationError.of("", this + " cannot be used: " + String.join(" ", versionProblems())));
    }

    private List<String> versionProblems() {
        List<String> known = versionProblems;
        if (known == null) {
            known = List.copyOf(versions.problems());
            versionProblems = known;
        }
        return known;
    }

    /** Why the type cannot be a schema, or its versions make no sense. */
    List<String> problems() {
        return Stream.of(codec().problems(), versionProblems(), SensitivePathFinder.problems(this))
                .flatMap(List::stream)
                .toList();
    }

    SensitivePaths sensitivePaths() {
        SensitivePaths known = sensitivePaths;
        if (known == null) {
            // A case can have earlier versions, and so paths, that its sealed type does not.
            known = (chooser == null ? Stream.<Schema<?>>empty() : chooser.among.stream())
                    .map(Schema::sensitivePaths)
                    .reduce(SensitivePathFinder.find(this), SensitivePaths::and);
            sensitivePaths = known;
        }
        return known;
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
                && Objects.equals(format, that.format)
                && versions.equals(that.versions);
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
