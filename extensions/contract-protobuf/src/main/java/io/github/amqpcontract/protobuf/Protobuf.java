package io.github.amqpcontract.protobuf;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Schema;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;

/** Schemas for Protocol Buffers messages. */
public final class Protobuf {
    private static final String CONTENT_TYPE = "application/x-protobuf";
    private static final Set<JavaType> KEY_TYPES =
            Set.of(JavaType.STRING, JavaType.INT, JavaType.LONG, JavaType.BOOLEAN, JavaType.ENUM);

    private Protobuf() {}

    /**
     * The schema of a message in protobuf's binary form, sent as {@code application/x-protobuf}. A routing key can have a
     * placeholder for any single text, integer, boolean or enum field at its top level.
     *
     * @param defaultInstance such as {@code Paid.getDefaultInstance()}; a null is reported by the contract's check
     */
    @SuppressWarnings({"unchecked", "NullAway"}) // a message is of its own class, and the check reports a null format
    public static <T extends Message> Schema<T> schema(T defaultInstance) {
        if (defaultInstance == null) {
            return Schema.from(null);
        }
        Class<T> type = (Class<T>) defaultInstance.getClass();
        ProtoSource source = new ProtoSource(defaultInstance.getDescriptorForType());
        Layout layout = Layout.of(defaultInstance.getDescriptorForType());
        Format<T> format = Format.of(
                        type,
                        CONTENT_TYPE,
                        (payload, limits) -> write(payload, defaultInstance, layout, limits),
                        (message, limits) -> type.cast(read(message, defaultInstance, layout, limits)))
                .describedAs(source.schemaFormat(), TextNode.valueOf(source.text()));
        for (FieldDescriptor field : defaultInstance.getDescriptorForType().getFields()) {
            if (!field.isRepeated() && KEY_TYPES.contains(field.getJavaType())) {
                format = format.keyPart(field.getName(), payload -> keyWord(payload, field))
                        .keyPart(field.getJsonName(), payload -> keyWord(payload, field));
            }
        }
        return Schema.from(format);
    }

    private static byte[] write(Message payload, Message prototype, Layout layout, Limits limits) throws IOException {
        // One class, DynamicMessage, can hold a message of any type.
        if (!payload.getDescriptorForType().equals(prototype.getDescriptorForType())) {
            throw new IOException("it is a " + payload.getDescriptorForType().getFullName() + " and not a "
                    + prototype.getDescriptorForType().getFullName());
        }
        WriteCheck.require(payload, layout, limits.maxNesting());
        return payload.toByteArray();
    }

    private static Message read(Encoded message, Message prototype, Layout layout, Limits limits) throws IOException {
        // Text can parse as a message that has only unknown fields.
        String contentType = message.contentType().orElse("").toLowerCase(Locale.ROOT);
        if (contentType.contains("json")) {
            throw new IOException("its content type says that it is JSON");
        }
        byte[] body = message.body();
        CodedInputStream in = CodedInputStream.newInstance(body);
        in.setRecursionLimit(limits.maxNesting());
        Message payload = prototype.getParserForType().parseFrom(in);
        in.checkLastTagWas(0);
        WireCheck.require(body, layout, limits.maxNesting());
        return payload;
    }

    /** Empty for a field that is not set, which the publish then refuses. */
    private static String keyWord(Message payload, FieldDescriptor field) {
        if (field.hasPresence() && !payload.hasField(field)) {
            return "";
        }
        Object value = payload.getField(field);
        return switch (field.getType()) {
            case ENUM -> ((EnumValueDescriptor) value).getName();
            case UINT32, FIXED32 -> Integer.toUnsignedString((Integer) value);
            case UINT64, FIXED64 -> Long.toUnsignedString((Long) value);
            default -> value.toString();
        };
    }
}
