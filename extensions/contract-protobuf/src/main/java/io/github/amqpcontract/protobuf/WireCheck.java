package io.github.amqpcontract.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.github.amqpcontract.protobuf.Layout.Field;
import java.io.IOException;
import java.util.Locale;

/**
 * Refuses the bodies that protobuf-java would misread. Its parser takes a known field with another wire type for an
 * unknown one, or skips it in a map's entry, and gives the field's default.
 */
final class WireCheck {
    private WireCheck() {}

    /** For a body that the parser has accepted. */
    static void require(byte[] body, Layout layout, int maxNesting) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(body);
        in.setRecursionLimit(maxNesting);
        message(in, layout, maxNesting, 0);
    }

    static IOException tooDeep(int maxNesting) {
        return new IOException("it is nested more than " + maxNesting + " levels deep (Limits.maxNesting)");
    }

    static IOException mistyped(FieldDescriptor field) {
        return new IOException("field " + field.getNumber() + " is not encoded as the "
                + field.getType().name().toLowerCase(Locale.ROOT) + " " + field.getFullName());
    }

    /** Goes to the end of a message or a group. */
    private static void message(CodedInputStream in, Layout layout, int maxNesting, int depth) throws IOException {
        if (depth > maxNesting) {
            throw tooDeep(maxNesting);
        }
        for (int tag = in.readTag(); !isEnd(tag); tag = in.readTag()) {
            Field field = layout.field(WireFormat.getTagFieldNumber(tag));
            Layout content = field == null ? null : field.content();
            int wireType = WireFormat.getTagWireType(tag);
            if (field != null && !field.mayComeAs(wireType)) {
                throw mistyped(field.descriptor());
            } else if (content == null) {
                in.skipField(tag);
            } else if (wireType == WireFormat.WIRETYPE_START_GROUP) {
                message(in, content, maxNesting, depth + 1);
            } else {
                int outer = in.pushLimit(in.readRawVarint32());
                message(in, content, maxNesting, depth + 1);
                in.popLimit(outer);
            }
        }
    }

    private static boolean isEnd(int tag) {
        return tag == 0 || WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_END_GROUP;
    }
}
