package io.github.amqpcontract.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Refuses the messages that protobuf-java would let through, and that a reader would refuse or misread. */
final class ProtoChecks {
    private ProtoChecks() {}

    /** What is written must read back equal. */
    static void requireWritable(Message payload, int maxNesting) throws IOException {
        requireWritable(payload, maxNesting, 0);
        if (!payload.isInitialized()) {
            throw new IOException("it lacks the required " + String.join(", ", payload.findInitializationErrors()));
        }
        requireNoMistypedField(payload);
    }

    private static void requireWritable(Message message, int maxNesting, int depth) throws IOException {
        if (depth > maxNesting) {
            throw new IOException("it is nested more than " + maxNesting + " levels deep (Limits.maxNesting)");
        }
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (field.getJavaType() == JavaType.MESSAGE) {
                for (Object value : values(message, field)) {
                    requireWritable((Message) value, maxNesting, depth + 1);
                }
            } else if (field.getJavaType() == JavaType.STRING) {
                for (Object value : values(message, field)) {
                    if (!UTF_8.newEncoder().canEncode((String) value)) {
                        throw new IOException(
                                field.getName() + " holds half of a surrogate pair, which is not Unicode text");
                    }
                }
            }
        }
    }

    /** The parser files a known field that came with another wire type under the unknown ones, and gives its default. */
    static void requireNoMistypedField(Message message) throws IOException {
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (message.getUnknownFields().hasField(field.getNumber())
                    && !isNewEnumValue(field, message.getUnknownFields().getField(field.getNumber()))) {
                throw new IOException("field " + field.getNumber() + " is not encoded as the "
                        + field.getType().name().toLowerCase(Locale.ROOT) + " " + field.getFullName());
            }
            if (field.getJavaType() == JavaType.MESSAGE) {
                for (Object value : values(message, field)) {
                    requireNoMistypedField((Message) value);
                }
            }
        }
    }

    /** A closed enum's values that we do not know are filed there too, which is how such an enum grows. */
    private static boolean isNewEnumValue(FieldDescriptor field, UnknownFieldSet.Field unknown) {
        if (field.isMapField()) {
            return field.getMessageType().findFieldByName("value").getJavaType() == JavaType.ENUM
                    && !unknown.getLengthDelimitedList().isEmpty();
        }
        return field.getJavaType() == JavaType.ENUM && !unknown.getVarintList().isEmpty();
    }

    private static List<?> values(Message message, FieldDescriptor field) {
        if (field.isRepeated()) {
            return (List<?>) message.getField(field);
        }
        return field.hasPresence() && !message.hasField(field) ? List.of() : List.of(message.getField(field));
    }
}
