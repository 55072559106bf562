package io.github.amqpcontract.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Refuses a message that would not read back equal, where its bytes alone do not show that. */
final class WriteCheck {
    private WriteCheck() {}

    /**
     * @param withQuestionMark the only text that is read, since reflection costs more than writing. A question mark is
     *     what protobuf-java writes for half of a surrogate pair
     */
    static void require(Message message, Layout layout, Set<FieldDescriptor> withQuestionMark) throws IOException {
        requireNoFieldAmongUnknown(message);
        for (Layout.Field field : layout.fields) {
            Layout content = field.content();
            if (content != null) {
                for (Object value : values(message, field.descriptor())) {
                    require((Message) value, content, withQuestionMark);
                }
            } else if (!withQuestionMark.isEmpty() && withQuestionMark.contains(field.descriptor())) {
                for (Object value : values(message, field.descriptor())) {
                    requireUnicode(field.descriptor(), (String) value);
                }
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
            return field.getMessageType().findFieldByName("value").getJavaType() == JavaType.ENUM;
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
