package io.github.amqpcontract.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.github.amqpcontract.protobuf.Layout.Field;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Refuses the bodies that protobuf-java would misread. Its parser takes a known field with another wire type for an
 * unknown one, or skips it in a map's entry, and gives the field's default. For one body.
 */
final class WireCheck {
    private final byte[] body;
    private final CodedInputStream in;
    private final int maxNesting;
    private final boolean written;
    private final Set<FieldDescriptor> withQuestionMark = new HashSet<>(0);

    private WireCheck(byte[] body, int maxNesting, boolean written) {
        this.body = body;
        this.in = CodedInputStream.newInstance(body);
        this.maxNesting = maxNesting;
        this.written = written;
        in.setRecursionLimit(maxNesting);
    }

    /** For a body that the parser has accepted. */
    static void ofRead(byte[] body, Layout layout, int maxNesting) throws IOException {
        new WireCheck(body, maxNesting, false).message(layout, 0);
    }

    /** Also gives the fields whose text has a question mark. */
    static Set<FieldDescriptor> ofWritten(byte[] body, Layout layout, int maxNesting) throws IOException {
        WireCheck check = new WireCheck(body, maxNesting, true);
        check.message(layout, 0);
        return check.withQuestionMark;
    }

    static IOException tooDeep(int maxNesting) {
        return new IOException("it is nested more than " + maxNesting + " levels deep (Limits.maxNesting)");
    }

    static IOException mistyped(FieldDescriptor field) {
        return new IOException("field " + field.getNumber() + " is not encoded as the "
                + field.getType().name().toLowerCase(Locale.ROOT) + " " + field.getFullName());
    }

    /** Goes to the end of a message or a group. */
    private void message(Layout layout, int depth) throws IOException {
        if (depth > maxNesting) {
            throw tooDeep(maxNesting);
        }
        for (int tag = in.readTag(); !isEnd(tag); tag = in.readTag()) {
            Field field = layout.field(WireFormat.getTagFieldNumber(tag));
            if (field == null) {
                in.skipField(tag);
            } else {
                value(field, tag, depth);
            }
        }
    }

    private static boolean isEnd(int tag) {
        return tag == 0 || WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_END_GROUP;
    }

    private void value(Field field, int tag, int depth) throws IOException {
        int wireType = WireFormat.getTagWireType(tag);
        if (wireType != field.wireType() && !(field.packable() && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED)) {
            throw mistyped(field.descriptor());
        }
        Layout content = field.content();
        if (content != null && wireType == WireFormat.WIRETYPE_START_GROUP) {
            message(content, depth + 1);
        } else if (content != null) {
            int outer = in.pushLimit(in.readRawVarint32());
            message(content, depth + 1);
            in.popLimit(outer);
        } else if (!field.text() || !written) {
            in.skipField(tag);
        } else if (hasQuestionMark(in.readRawVarint32())) {
            withQuestionMark.add(field.descriptor());
        }
    }

    private boolean hasQuestionMark(int length) throws IOException {
        int start = in.getTotalBytesRead();
        in.skipRawBytes(length);
        for (int i = start; i < start + length; i++) {
            if (body[i] == '?') {
                return true;
            }
        }
        return false;
    }
}
