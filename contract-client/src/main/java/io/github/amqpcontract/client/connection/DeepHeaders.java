package io.github.amqpcontract.client.connection;

import io.github.amqpcontract.wire.Sendable;
import java.nio.ByteBuffer;

/** Finds the headers that are nested more deeply than amqp-client reads. The layout is AMQP 0-9-1's, section 4.2.6.1. */
final class DeepHeaders {
    /** After the class, the weight and the body's size. */
    private static final int FLAGS_AT = 12;

    private static final int CONTENT_TYPE = 0x8000;
    private static final int CONTENT_ENCODING = 0x4000;
    private static final int HEADERS = 0x2000;

    private DeepHeaders() {}

    /** Tables, arrays and byte arrays all begin with their length, so changing the type's tag is enough. */
    static void turnIntoBytes(byte[] properties) {
        ByteBuffer in = ByteBuffer.wrap(properties).position(FLAGS_AT);
        int flags = in.getShort();
        if ((flags & HEADERS) == 0) {
            return;
        }
        for (int i = Integer.bitCount(flags & (CONTENT_TYPE | CONTENT_ENCODING)); i > 0; i--) {
            skipShortText(in);
        }
        for (int end = end(in); in.position() < end; ) {
            skipShortText(in);
            int tagAt = in.position();
            if (!skipValue(in, Sendable.MAX_HEADER_DEPTH)) {
                properties[tagAt] = 'x';
            }
        }
    }

    /** Says whether the value has at most so many levels. */
    private static boolean skipValue(ByteBuffer in, int levels) {
        byte tag = in.get();
        int width = fixedWidth(tag);
        int end = width < 0 ? end(in) : in.position() + width;
        boolean fits = true;
        if (tag == 'F' || tag == 'A') {
            fits = levels > 0;
            while (fits && in.position() < end) {
                if (tag == 'F') {
                    skipShortText(in);
                }
                fits = skipValue(in, levels - 1);
            }
        }
        in.position(end);
        return fits;
    }

    /** Negative for the types that give their length. */
    private static int fixedWidth(byte tag) {
        return switch (tag) {
            case 'V' -> 0;
            case 't', 'b', 'B' -> 1;
            case 's', 'u' -> 2;
            case 'I', 'i', 'f' -> 4;
            case 'D' -> 5;
            case 'l', 'd', 'T' -> 8;
            default -> -1;
        };
    }

    private static int end(ByteBuffer in) {
        int length = in.getInt();
        return in.position() + length;
    }

    private static void skipShortText(ByteBuffer in) {
        int length = Byte.toUnsignedInt(in.get());
        in.position(in.position() + length);
    }
}
