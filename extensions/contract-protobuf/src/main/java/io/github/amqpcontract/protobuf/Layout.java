package io.github.amqpcontract.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.WireFormat;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the checks ask about one type's fields, which descriptors are slow to answer. Immutable once {@link #of} has returned. */
final class Layout {
    /** {@code content} is null unless the field holds messages. */
    record Field(
            FieldDescriptor descriptor,
            int wireType,
            boolean packable,
            boolean text,
            @Nullable Layout content) {
        boolean mayComeAs(int given) {
            return given == wireType || (packable && given == WireFormat.WIRETYPE_LENGTH_DELIMITED);
        }
    }

    /** In the order of their numbers. */
    final Field[] fields;

    private final Descriptor type;
    private final int[] numbers;

    private Layout(Descriptor type) {
        this.type = type;
        this.numbers = type.getFields().stream()
                .mapToInt(FieldDescriptor::getNumber)
                .sorted()
                .toArray();
        this.fields = new Field[numbers.length];
    }

    static Layout of(Descriptor root) {
        Layout first = new Layout(root);
        Map<Descriptor, Layout> known = new HashMap<>(Map.of(root, first));
        Deque<Layout> unfilled = new ArrayDeque<>(known.values());
        for (Layout next = unfilled.poll(); next != null; next = unfilled.poll()) {
            for (int i = 0; i < next.numbers.length; i++) {
                FieldDescriptor field = next.type.findFieldByNumber(next.numbers[i]);
                Layout content = field.getJavaType() != JavaType.MESSAGE
                        ? null
                        : known.computeIfAbsent(field.getMessageType(), type -> {
                            unfilled.add(new Layout(type));
                            return unfilled.getLast();
                        });
                next.fields[i] = new Field(
                        field,
                        field.getLiteType().getWireType(),
                        field.isPackable(),
                        field.getJavaType() == JavaType.STRING,
                        content);
            }
        }
        return first;
    }

    @Nullable
    Field field(int number) {
        int index = number <= numbers.length && numbers[number - 1] == number
                ? number - 1
                : Arrays.binarySearch(numbers, number);
        return index < 0 ? null : fields[index];
    }
}
