package io.github.amqpcontract.wire;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Random UUIDs as text, as strong as those of {@link UUID#randomUUID()}. That takes two locks for each, for which many
 * publishing threads queue up. This draws the bytes of several at once. Thread-safe.
 */
public final class RandomIds {
    private static final int IDS_PER_DRAW = 32;
    private static final int ID_BYTES = 16;

    /** Copies of a process that are restored from one snapshot must not share the ids that were left in it. */
    private static final long MAX_AGE_MILLIS = 100;

    private static final SecureRandom RANDOM = new SecureRandom();

    private record Draw(ByteBuffer bytes, int ids, long atMillis, AtomicInteger taken) {}

    private static volatile Draw latest = new Draw(ByteBuffer.allocate(0), 1, 0, new AtomicInteger(1));

    private RandomIds() {}

    public static String next() {
        Draw draw = latest;
        long now = System.currentTimeMillis();
        boolean fresh = Math.abs(now - draw.atMillis()) <= MAX_AGE_MILLIS;
        int index = fresh ? draw.taken().getAndIncrement() : draw.ids();
        if (index >= draw.ids()) {
            // A publisher that is seldom heard from would let most of a full draw expire.
            int ids = fresh ? Math.min(IDS_PER_DRAW, draw.ids() * 2) : 1;
            byte[] bytes = new byte[ids * ID_BYTES];
            RANDOM.nextBytes(bytes);
            draw = new Draw(ByteBuffer.wrap(bytes), ids, now, new AtomicInteger(1));
            latest = draw;
            index = 0;
        }
        long withVersion = (draw.bytes().getLong(index * ID_BYTES) & ~0xF000L) | 0x4000L;
        long withVariant = (draw.bytes().getLong(index * ID_BYTES + Long.BYTES) >>> 2) | Long.MIN_VALUE;
        return new UUID(withVersion, withVariant).toString();
    }
}
