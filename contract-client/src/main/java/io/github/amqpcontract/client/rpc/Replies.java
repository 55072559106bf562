package io.github.amqpcontract.client.rpc;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.util.RawValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An error reply: a header with the code, and the body <code>{"message": text, "data": the error}</code>. An error in a
 * format other than JSON is the whole body.
 */
public final class Replies {
    private static final String JSON_TYPE = "application/json";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** {@code data} is the reply with the error's own JSON for a body, which is empty if there was none. */
    public record ErrorReply(String message, Encoded data) {}

    private Replies() {}

    /** The reply for an encoded error. Its message is {@code fallback}, unless the error has one of its own. */
    public static Encoded error(String code, String fallback, Encoded data) {
        if (!data.contentType().orElse(JSON_TYPE).equals(JSON_TYPE)) {
            return data.toBuilder().header(Names.ERROR_CODE, code).build();
        }
        String message = History.text(data, Rpc.ERROR_MESSAGE).orElse(fallback);
        String body = JSON.createObjectNode()
                .put("message", message)
                .putRawValue("data", new RawValue(new String(data.body(), StandardCharsets.UTF_8)))
                .toString();
        return data.toBuilder()
                .body(body.getBytes(StandardCharsets.UTF_8))
                .removeHeader(Rpc.ERROR_MESSAGE)
                .header(Names.ERROR_CODE, code)
                .build();
    }

    /** Its code is in no contract, so a TypeScript caller takes it for a technical failure too. */
    public static Encoded serverFailure(String message) {
        Encoded noData = Encoded.builder("", "")
                .contentType(JSON_TYPE)
                .body(new byte[] {'{', '}'})
                .build();
        return error(Names.SERVER_FAILURE, message, noData);
    }

    public static Optional<String> errorCode(Encoded reply) {
        return History.text(reply, Names.ERROR_CODE);
    }

    /** Takes an error reply apart. The schema is the declared error's, or null if the code is not declared. */
    public static ErrorReply readError(Encoded reply, @Nullable Schema<?> schema) throws IOException {
        if (schema != null
                && schema.format()
                        .filter(own -> !own.contentType().equals(JSON_TYPE))
                        .isPresent()) {
            return new ErrorReply("", reply);
        }
        ErrorReply error = unwrap(reply);
        if (schema == null || !schema.headerNames().contains(Rpc.ERROR_MESSAGE)) {
            return error;
        }
        return new ErrorReply(
                error.message,
                error.data.toBuilder().header(Rpc.ERROR_MESSAGE, error.message).build());
    }

    /** Cuts the data out as bytes, so that the error's schema sees its numbers exactly as they were written. */
    private static ErrorReply unwrap(Encoded reply) throws IOException {
        byte[] body = reply.body();
        String message = "";
        byte[] data = {};
        try (JsonParser parser = JSON.createParser(body)) {
            for (parser.nextToken(); parser.nextToken() == JsonToken.FIELD_NAME; ) {
                String field = parser.currentName();
                parser.nextToken();
                int start = (int) parser.currentTokenLocation().getByteOffset();
                message = field.equals("message") ? parser.getValueAsString("") : message;
                parser.skipChildren().finishToken();
                if (field.equals("data") && start >= 0) {
                    data = Arrays.copyOfRange(
                            body, start, (int) parser.currentLocation().getByteOffset());
                }
            }
        }
        return new ErrorReply(message, reply.toBuilder().body(data).build());
    }
}
