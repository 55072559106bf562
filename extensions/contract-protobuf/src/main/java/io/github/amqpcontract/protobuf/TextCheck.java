package io.github.amqpcontract.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Refuses text that would not read back equal. For half of a surrogate pair, protobuf-java writes a question mark. */
final class TextCheck {
    private TextCheck() {}

    /** Reflection costs more than writing does, so it reads only the fields that {@link WireCheck} has named. */
    static void requireUnicode(Message message, Set<FieldDescriptor> suspects) throws IOException {
        for (FieldDescriptor field : suspects) {
            if (field.getContainingType().equals(message.getDescriptorForType())) {
                for (Object value : values(message, field)) {
                    if (value instanceof Message inner) {
                        requireUnicode(inner, suspects);
                    } else if (!isUnicode((String) value)) {
                        throw new IOException(
                                field.getName() + " holds half of a surrogate pair, which is not Unicode text");
                    }
                }
            }
        }
    }

    private static boolean isUnicode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }

    private static List<?> values(Message message, FieldDescriptor field) {
        if (field.isRepeated()) {
            return (List<?>) message.getField(field);
        }
        return field.hasPresence() && !message.hasField(field) ? List.of() : List.of(message.getField(field));
    }
}
