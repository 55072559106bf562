package io.github.amqpcontract.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Schema;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Spring AMQP's JSON converters write and expect, beyond the body. */
public final class SpringAmqp {
    /** Names the class that a listener or a caller converts the body to, where its own signature does not say. */
    public static final String TYPE_ID = "__TypeId__";

    /** How a {@code RemoteInvocationResult} begins as JSON. Its {@code __TypeId__} names the listener's return type. */
    private static final Pattern RETURNED_EXCEPTION = Pattern.compile(
            "\\s*\\{\\s*(\"value\"\\s*:\\s*null\\s*,\\s*)?\"exception\"\\s*:\\s*\\{.*\"stackTrace\"\\s*:",
            Pattern.DOTALL);

    private SpringAmqp() {}

    /** The message with its class named, unless it is not JSON or its sender has named one. */
    public static Encoded withTypeId(Encoded message, Schema<?> schema, @Nullable Object payload) {
        if (schema.format().isPresent() || message.headers().containsKey(TYPE_ID)) {
            return message;
        }
        Class<?> type = payload != null && hasSubtypes(schema) ? payload.getClass() : schema.type();
        return message.toBuilder().header(TYPE_ID, type.getName()).build();
    }

    /** The names that messages of this type can carry. */
    public static Stream<String> typeIds(Class<?> type) {
        return Stream.concat(
                Stream.of(type.getName()),
                type.isSealed()
                        ? Stream.of(type.getPermittedSubclasses()).flatMap(SpringAmqp::typeIds)
                        : Stream.empty());
    }

    /** Whether only a payload can say which class a message is. */
    public static boolean hasSubtypes(Schema<?> schema) {
        return schema.type().isSealed() && !schema.type().isEnum();
    }

    /**
     * The reply in a form that the converter throws on, whatever type the caller asked for. It takes the content
     * encoding for a charset, and there is none of this name. Our clients take it to mean "not compressed".
     */
    public static Encoded unconvertible(Encoded reply) {
        return reply.toBuilder().contentEncoding("identity").build();
    }

    /** Whether a listener with {@code returnExceptions} has answered with its exception. */
    public static boolean isReturnedException(Encoded reply) {
        return reply.headers().containsKey(TYPE_ID)
                && RETURNED_EXCEPTION.matcher(new String(reply.body(), UTF_8)).lookingAt();
    }
}
