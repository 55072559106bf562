package io.github.amqpcontract.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Refuses the messages that protobuf-java would let through, and that a reader would refuse or misread. Thread-safe. */
final class ProtoChecks {
    /** The only fields of a type whose values need a look. Reading a field by reflection costs more than parsing it. */
    private record Fields(List<FieldDescriptor> texts, List<FieldDescriptor> messages) {
        Fields(Descriptor type) {
            this(ofKind(type, JavaType.STRING), ofKind(type, JavaType.MESSAGE));
        }

        private static List<FieldDescriptor> ofKind(Descriptor type, JavaType kind) {
            return type.getFields().stream()
                    .filter(field -> field.getJavaType() == kind)
                    .toList();
        }
    }

    private final Map<Descriptor, Fields> byType = new ConcurrentHashMap<>();

    /** What is written must read back equal. */
    void requireWritable(Message payload, int maxNesting) throws IOException {
        requireWritable(payload, maxNesting, 0);
        if (!payload.isInitialized()) {
            throw new IOException("it lacks the required " + String.join(", ", payload.findInitializationErrors()));
        }
    }

    private void requireWritable(Message message, int maxNesting, int depth) throws IOException {
        if (depth > maxNesting) {
            throw new IOException("it is nested more than " + maxNesting + " levels deep (Limits.maxNesting)");
        }
        requireOwnFieldsTyped(message);
        Fields fields = fieldsOf(message);
        for (FieldDescriptor field : fields.texts()) {
            if (field.isRepeated()) {
                for (Object value : values(message, field)) {
                    requireUnicode(field, (String) value);
                }
            } else {
                requireUnicode(field, (String) message.getField(field));
            }
        }
        for (FieldDescriptor field : fields.messages()) {
            for (Object value : values(message, field)) {
                requireWritable((Message) value, maxNesting, depth + 1);
            }
        }
    }

    private static void requireUnicode(FieldDescriptor field, String text) throws IOException {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (UTF_8.newEncoder().canEncode(text)) {
                    return;
                }
                throw new IOException(field.getName() + " holds half of a surrogate pair, which is not Unicode text");
            }
        }
    }

    void requireNoMistypedField(Message message) throws IOException {
        requireOwnFieldsTyped(message);
        for (FieldDescriptor field : fieldsOf(message).messages()) {
            for (Object value : values(message, field)) {
                requireNoMistypedField((Message) value);
            }
        }
    }

    /** The parser files a known field that came with another wire type under the unknown ones, and gives its default. */
    private static void requireOwnFieldsTyped(Message message) throws IOException {
        UnknownFieldSet unknown = message.getUnknownFields();
        if (unknown.getSerializedSize() == 0) {
            return;
        }
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (unknown.hasField(field.getNumber()) && !isNewEnumValue(field, unknown.getField(field.getNumber()))) {
                throw new IOException("field " + field.getNumber() + " is not encoded as the "
                        + field.getType().name().toLowerCase(Locale.ROOT) + " " + field.getFullName());
            }
        }
    }

    private Fields fieldsOf(Message message) {
        return byType.computeIfAbsent(message.getDescriptorForType(), Fields::new);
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
