package io.github.amqpcontract.sensitive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Names;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where a message's sensitive values are. Immutable. A message carries its paths in {@link Names#SENSITIVE}, so this is a
 * stored format. The paths are separated by commas, and each name in them is URL-encoded.
 *
 * <ul>
 *   <li>{@code $.customer.phone} is a field of the body, and {@code $} is all of it. A list adds no step.
 *   <li>A step {@code *} is any one name, and {@code **} any number of them.
 *   <li>A path that ends in {@code ~} leads to a map, whose keys are sensitive too.
 *   <li>{@code headers.x-phone} is a header.
 * </ul>
 */
public final class SensitivePaths {
    public static final SensitivePaths NONE = new SensitivePaths(List.of());

    static final String BODY = "$";
    static final String HEADERS = "headers.";
    static final String ANY = "*";
    static final String ANY_DEPTH = "**";
    static final String WITH_KEYS = "~";

    /** The header shares a frame with all the others. */
    static final int MAX_LENGTH = 1_024;

    private static final List<String> EVERYTHING = List.of(BODY, HEADERS + ANY);

    private static final AtomicReference<Function<Schema<?>, SensitivePaths>> OF_SCHEMA = new AtomicReference<>();

    private final List<String> paths;
    private final String text;

    private SensitivePaths(List<String> paths) {
        this.paths = paths;
        this.text = String.join(",", paths);
    }

    /** More paths than the header has room for stand for the whole message. */
    static SensitivePaths of(Collection<String> paths) {
        SensitivePaths all =
                new SensitivePaths(paths.stream().distinct().sorted().toList());
        return all.text.length() > MAX_LENGTH ? new SensitivePaths(EVERYTHING) : all;
    }

    /** A schema keeps its own paths, and installs the way to them before the first schema exists. */
    public static void install(Function<Schema<?>, SensitivePaths> ofSchema) {
        OF_SCHEMA.compareAndSet(null, ofSchema);
    }

    /** Those of its type, and of every earlier version that it reads. */
    public static SensitivePaths of(Schema<?> schema) {
        return Objects.requireNonNull(OF_SCHEMA.get()).apply(schema);
    }

    /** Those that the message names itself. */
    public static SensitivePaths namedBy(Encoded message) {
        return History.text(message, Names.SENSITIVE)
                .filter(text -> !text.isEmpty())
                .map(text -> of(List.of(text.split(",", MAX_LENGTH))))
                .orElse(NONE);
    }

    public SensitivePaths and(SensitivePaths others) {
        if (others.isEmpty() || isEmpty()) {
            return isEmpty() ? others : this;
        }
        return of(Stream.concat(paths.stream(), others.paths.stream()).toList());
    }

    public boolean isEmpty() {
        return paths.isEmpty();
    }

    /** The message, naming these paths beside its own. */
    public Encoded stamp(Encoded message) {
        return isEmpty()
                ? message
                : message.toBuilder()
                        .header(Names.SENSITIVE, and(namedBy(message)).text)
                        .build();
    }

    List<String> ofBody() {
        return paths.stream().filter(path -> path.startsWith(BODY)).toList();
    }

    boolean hasHeader(String name) {
        return paths.contains(HEADERS + step(name)) || paths.contains(HEADERS + ANY);
    }

    /** A name as a step of a path. */
    static String step(String name) {
        return URLEncoder.encode(name, UTF_8).replace(".", "%2E").replace("*", "%2A");
    }

    /** A reader takes {@code phone_number} for {@code phoneNumber}, so names are compared without case and separators. */
    static String folded(String name) {
        return name.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return text;
    }
}
