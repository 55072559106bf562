package io.github.amqpcontract;

import com.fasterxml.jackson.databind.Module;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request that gets a reply or a declared error. Immutable.
 *
 * @param <Q> the request
 * @param <R> the reply
 * @param <E> the declared errors: a record or a sealed interface of records, or {@code Void} for none
 */
public final class Rpc<Q, R, E> implements Part {
    /**
     * Marks the text of a declared error, for people to read: {@code @Header(Rpc.ERROR_MESSAGE) String message}. It
     * travels beside the error's data, where the TypeScript library has its message.
     */
    public static final String ERROR_MESSAGE = "amqp-contract-error-message";

    private final Command<Q> requests;
    private final Schema<R> reply;
    private final List<Schema<? extends E>> errors;

    private Rpc(Command<Q> requests, Schema<R> reply, List<Schema<? extends E>> errors) {
        this.requests = requests;
        this.reply = reply;
        this.errors = errors;
    }

    /** An RPC that declares no errors. */
    public static <Q, R> Rpc<Q, R, Void> of(Queue queue, Class<Q> request, Class<R> reply) {
        return of(queue, request, reply, Void.class);
    }

    /** An RPC whose errors are one record, or the records of a sealed interface. */
    public static <Q, R, E> Rpc<Q, R, E> of(Queue queue, Class<Q> request, Class<R> reply, Class<E> errors) {
        return of(queue, Schema.of(request), Schema.of(reply), Schema.of(errors));
    }

    /** As {@link #of(Queue, Class, Class)}, for lenient schemas or other formats. */
    public static <Q, R> Rpc<Q, R, Void> of(Queue queue, Schema<Q> request, Schema<R> reply) {
        return of(queue, request, reply, Void.class);
    }

    /** As {@link #of(Queue, Class, Class, Class)}, for a request and a reply that are lenient or of other formats. */
    public static <Q, R, E> Rpc<Q, R, E> of(Queue queue, Schema<Q> request, Schema<R> reply, Class<E> errors) {
        return of(queue, request, reply, Schema.of(errors));
    }

    /** As {@link #of(Queue, Class, Class, Class)}, with a schema for the errors too. One of another format is one error. */
    public static <Q, R, E> Rpc<Q, R, E> of(Queue queue, Schema<Q> request, Schema<R> reply, Schema<E> errors) {
        Schema<E> all = Schema.orMissing(errors);
        return new Rpc<>(Command.of(queue, request), Schema.orMissing(reply), eachError(all));
    }

    /** An earlier version of an error is the case of the earlier type that has the same code. */
    private static <E> List<Schema<? extends E>> eachError(Schema<E> all) {
        if (all.format().isPresent()) {
            return List.of(all);
        }
        return Rpc.<E>cases(all.type())
                .distinct()
                .<Schema<? extends E>>map(member -> all.forCase(member, earlier -> withCode(earlier, code(member))))
                .toList();
    }

    private static <E> Optional<Schema<?>> withCode(Schema<E> errors, String code) {
        return eachError(errors).stream()
                .filter(error -> error.type() == null || code(error.type()).equals(code))
                .<Schema<?>>map(error -> error)
                .findFirst();
    }

    private static <E> Stream<Class<? extends E>> cases(Class<? extends E> type) {
        if (type == Void.class) {
            return Stream.empty();
        }
        if (type == null || !type.isSealed() || type.isEnum()) {
            return Stream.of(type);
        }
        return Arrays.stream(type.getPermittedSubclasses()).flatMap(sub -> Rpc.<E>cases(sub.asSubclass(type)));
    }

    /** Adds your own Jackson modules to the JSON of the request, the reply and the errors. */
    public Rpc<Q, R, E> modules(Module... modules) {
        return new Rpc<>(
                requests.modules(modules),
                reply.modules(modules),
                errors.stream()
                        .<Schema<? extends E>>map(error -> error.modules(modules))
                        .toList());
    }

    /** One line for generated documents. */
    public Rpc<Q, R, E> summary(String summary) {
        return new Rpc<>(requests.summary(summary), reply, errors);
    }

    /** A longer text for generated documents. */
    public Rpc<Q, R, E> description(String description) {
        return new Rpc<>(requests.description(description), reply, errors);
    }

    /**
     * A request, to which headers and other options can be added before the call. It is transient, which saves a
     * classic queue a write to disk, because its reply address does not outlive the caller's connection either.
     */
    public Outgoing<Q> message(Q request) {
        return requests.message(request).persistent(false);
    }

    /**
     * Its requests, as a route and a source: their queue, schema, summary and description. Name this to give the RPC
     * its own middleware or interceptors, or to wait for its dead letters in a test.
     */
    public Command<Q> requests() {
        return requests;
    }

    public Schema<R> reply() {
        return reply;
    }

    /** The declared errors by their codes. */
    public Map<String, Schema<? extends E>> errors() {
        Map<String, Schema<? extends E>> byCode = new LinkedHashMap<>();
        errors.forEach(error -> byCode.put(code(error.type()), error));
        return Collections.unmodifiableMap(byCode);
    }

    private static String code(@Nullable Class<?> type) {
        if (type == null) {
            return "";
        }
        return Optional.ofNullable(type.getAnnotation(ErrorCode.class))
                .map(ErrorCode::value)
                .orElseGet(() -> type.getSimpleName()
                        .replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})", "_")
                        .toUpperCase(Locale.ROOT));
    }

    /** Each declared error with its code, including those whose codes clash. */
    List<Map.Entry<String, Schema<?>>> codedErrors() {
        return errors.stream()
                .map(error -> Map.<String, Schema<?>>entry(code(error.type()), error))
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rpc<?, ?, ?> that
                && requests.equals(that.requests)
                && reply.equals(that.reply)
                && errors.equals(that.errors);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(requests);
    }

    @Override
    public String toString() {
        return "RPC on " + requests.queue();
    }
}
