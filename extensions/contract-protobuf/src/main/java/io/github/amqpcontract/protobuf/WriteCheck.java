package io.github.amqpcontract.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.List;

/** Refuses a message that would not read back equal. */
final class WriteCheck {
    private WriteCheck() {}

    static void require(Message message, Layout layout, int maxNesting) throws IOException {
        require(message, layout, maxNesting, 0);
        if (!message.isInitialized()) {
            throw new IOException("it lacks the required " + String.join(", ", message.findInitializationErrors()));
        }
    }

    /** Reading a field by reflection costs more than writing it, so this reads only texts and messages. */
    private static void require(Message message, Layout layout, int maxNesting, int depth) throws IOException {
        if (depth > maxNesting) {
            throw WireCheck.tooDeep(maxNesting);
        }
        requireNoFieldAmongUnknown(message);
        for (Layout.Field field : layout.fields) {
            Layout content = field.content();
            FieldDescriptor descriptor = field.descriptor();
            if (content != null) {
                for (Object value : values(message, descriptor)) {
                    require((Message) value, content, maxNesting, depth + 1);
                }
            } else if (field.text() && descriptor.isRepeated()) {
                for (Object value : values(message, descriptor)) {
                    requireUnicode(descriptor, (String) value);
                }
            } else if (field.text()) {
                requireUnicode(descriptor, (String) message.getField(descriptor));
            }
        }
    }

    /** Unknown fields are written last, so a reader would take one with a field's number for that field's value. */
    private static void requireNoFieldAmongUnknown(Message message) throws IOException {
        UnknownFieldSet unknown = message.getUnknownFields();
        if (unknown.getSerializedSize() == 0) {
            return;
        }
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (unknown.hasField(field.getNumber()) && !isNewEnumValue(field, unknown.getField(field.getNumber()))) {
                throw WireCheck.mistyped(field);
            }
        }
    }

    /** A closed enum's values that we do not know are kept there too, which is how such an enum grows. */
    private static boolean isNewEnumValue(FieldDescriptor field, UnknownFieldSet.Field unknown) {
        if (field.isMapField()) {
            return field.getMessageType().findFieldByName("value").getJavaType() == JavaType.ENUM
                    && !unknown.getLengthDelimitedList().isEmpty();
        }
        return field.getJavaType() == JavaType.ENUM && !unknown.getVarintList().isEmpty();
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

    private static List<?> values(Message message, FieldDescriptor field) {
        if (field.isRepeated()) {
            return (List<?>) message.getField(field);
        }
        return field.hasPresence() && !message.hasField(field) ? List.of() : List.of(message.getField(field));
    }
}
