package io.github.amqpcontract.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the bodies that protobuf-java would misread. Its parser takes a known field with another wire type for an
 * unknown one, and gives the field's default. This looks at the tags, which is quicker than reflection. For one body.
 */
final class WireCheck {
    /** How one type of message is encoded. Immutable once {@link #of} has returned. */
    static final class Layout {
        private final int[] numbers;
        private final Field[] fields;

        private Layout(Descriptor type, Map<Descriptor, Layout> known) {
            known.put(type, this);
            fields = type.getFields().stream()
                    .sorted(Comparator.comparingInt(FieldDescriptor::getNumber))
                    .map(field -> new Field(
                            field,
                            field.getLiteType().getWireType(),
                            field.isPackable(),
                            field.getJavaType() == JavaType.STRING,
                            field.getJavaType() == JavaType.MESSAGE ? of(field.getMessageType(), known) : null))
                    .toArray(Field[]::new);
            numbers = Arrays.stream(fields)
                    .mapToInt(field -> field.descriptor.getNumber())
                    .toArray();
        }

        static Layout of(Descriptor type) {
            return new Layout(type, new HashMap<>());
        }

        private static Layout of(Descriptor type, Map<Descriptor, Layout> known) {
            Layout layout = known.get(type);
            return layout != null ? layout : new Layout(type, known);
        }

        private @Nullable Field field(int number) {
            int index = number <= numbers.length && numbers[number - 1] == number
                    ? number - 1
                    : Arrays.binarySearch(numbers, number);
            return index < 0 ? null : fields[index];
        }
    }

    private record Field(
            FieldDescriptor descriptor,
            int wireType,
            boolean packable,
            boolean text,
            @Nullable Layout content) {}

    private final byte[] body;
    private final CodedInputStream in;
    private final int maxNesting;
    private final boolean written;
    private final Set<FieldDescriptor> suspects = new HashSet<>(0);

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

    /** Also gives the fields whose text has a question mark, and those that lead to them. */
    static Set<FieldDescriptor> ofWritten(byte[] body, Layout layout, int maxNesting) throws IOException {
        WireCheck check = new WireCheck(body, maxNesting, true);
        check.message(layout, 0);
        return check.suspects;
    }

    static IOException tooDeep(int maxNesting) {
        return new IOException("it is nested more than " + maxNesting + " levels deep (Limits.maxNesting)");
    }

    /** Goes to the end of a message or a group, and says whether it has a suspect. */
    private boolean message(Layout layout, int depth) throws IOException {
        if (depth > maxNesting) {
            throw tooDeep(maxNesting);
        }
        boolean hasSuspect = false;
        for (int tag = in.readTag(); !isEnd(tag); tag = in.readTag()) {
            Field field = layout.field(WireFormat.getTagFieldNumber(tag));
            if (field == null) {
                in.skipField(tag);
            } else if (value(field, tag, depth)) {
                suspects.add(field.descriptor);
                hasSuspect = true;
            }
        }
        return hasSuspect;
    }

    private static boolean isEnd(int tag) {
        return tag == 0 || WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_END_GROUP;
    }

    private boolean value(Field field, int tag, int depth) throws IOException {
        int wireType = WireFormat.getTagWireType(tag);
        if (wireType != field.wireType && !(field.packable && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED)) {
            throw new IOException("field " + field.descriptor.getNumber() + " is not encoded as the "
                    + field.descriptor.getType().name().toLowerCase(Locale.ROOT) + " "
                    + field.descriptor.getFullName());
        }
        if (field.content != null && wireType == WireFormat.WIRETYPE_START_GROUP) {
            return message(field.content, depth + 1);
        }
        if (field.content != null) {
            int outer = in.pushLimit(in.readRawVarint32());
            boolean hasSuspect = message(field.content, depth + 1);
            in.popLimit(outer);
            return hasSuspect;
        }
        if (field.text && written) {
            return hasQuestionMark(in.readRawVarint32());
        }
        in.skipField(tag);
        return false;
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
