package io.github.amqpcontract.bench.codec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Schema;
import java.io.IOException;
import java.util.concurrent.Callable;

/**
 * One decoding or encoding, by us or by Jackson alone. Its methods take and give only the JDK's types, so that each
 * side can run in a class loader of its own.
 */
public final class CodecWork {
    private static final ObjectMapper JACKSON = new ObjectMapper()
            .registerModules(new Jdk8Module(), new JavaTimeModule())
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_ABSENT)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

    private CodecWork() {}

    public static Callable<?> ours(String type, byte[] body, boolean encode) throws ClassNotFoundException {
        return ours(
                Schema.of(Class.forName(type)),
                Encoded.builder("", "").body(body).build(),
                encode);
    }

    private static <T> Callable<?> ours(Schema<T> schema, Encoded message, boolean encode) {
        T payload = schema.decode(message).getOrThrow();
        return encode
                ? () -> schema.encode(payload, Limits.defaults()).getOrThrow()
                : () -> schema.decode(message).getOrThrow();
    }

    public static Callable<?> jacksons(String type, byte[] body, boolean encode)
            throws ClassNotFoundException, IOException {
        ObjectReader reader = JACKSON.readerFor(Class.forName(type));
        ObjectWriter writer = JACKSON.writerFor(Class.forName(type));
        Object payload = reader.readValue(body);
        return encode ? () -> writer.writeValueAsBytes(payload) : () -> reader.readValue(body);
    }
}
