package io.github.amqpcontract.codec.reflect;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fields of one protobuf message, by number: as much of that format as Kotlin's metadata needs. */
final class ProtobufFields {
    private final Map<Integer, List<Long>> numbers = new HashMap<>();
    private final Map<Integer, List<ByteBuffer>> blocks = new HashMap<>();

    ProtobufFields(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            long tag = varint(bytes);
            int field = (int) (tag >>> 3);
            switch ((int) (tag & 7)) {
                case 0 ->
                    numbers.computeIfAbsent(field, unused -> new ArrayList<>()).add(varint(bytes));
                case 1 -> bytes.getLong();
                case 2 ->
                    blocks.computeIfAbsent(field, unused -> new ArrayList<>()).add(block(bytes));
                case 5 -> bytes.getInt();
                default -> throw new IllegalArgumentException("its Kotlin metadata has an unknown form");
            }
        }
    }

    /** Takes a length, and then that many bytes. */
    static ByteBuffer block(ByteBuffer bytes) {
        int length = (int) varint(bytes);
        ByteBuffer block = bytes.slice(bytes.position(), length);
        bytes.position(bytes.position() + length);
        return block;
    }

    private static long varint(ByteBuffer bytes) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            value |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    int number(int field, int ifAbsent) {
        List<Long> values = numbers.get(field);
        return values == null ? ifAbsent : values.get(0).intValue();
    }

    List<Integer> packedNumbers(int field) {
        List<Integer> values = new ArrayList<>();
        for (ByteBuffer block : blocks.getOrDefault(field, List.of())) {
            for (ByteBuffer rest = block.duplicate(); rest.hasRemaining(); ) {
                values.add((int) varint(rest));
            }
        }
        return values;
    }

    Stream<ProtobufFields> messages(int field) {
        return blocks.getOrDefault(field, List.of()).stream().map(block -> new ProtobufFields(block.duplicate()));
    }
}
