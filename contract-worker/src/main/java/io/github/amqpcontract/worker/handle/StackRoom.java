package io.github.amqpcontract.worker.handle;

/** Measures the calling thread's stack, whose size Java does not tell, by descending into it. */
final class StackRoom {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES);

    private int reached;

    private StackRoom() {}

    static int framesInUse() {
        return WALKER.walk(frames -> (int) frames.count());
    }

    /** How many more frames of an ordinary size fit, up to {@code wanted}. */
    static int framesLeft(int wanted) {
        StackRoom room = new StackRoom();
        try {
            var unused = room.descend(wanted, 1, 2, 3, 4, 5, 6, 7, 8);
        } catch (StackOverflowError bottom) {
            // Only this class's own arithmetic was cut short, so nothing is left half done.
        }
        return room.reached;
    }

    /** The eight numbers outlive the call, which keeps even a compiled frame at about 100 bytes. */
    private long descend(int left, long a, long b, long c, long d, long e, long f, long g, long h) {
        if (left == 0) {
            return a;
        }
        reached++;
        long below = descend(left - 1, a + b, b + c, c + d, d + e, e + f, f + g, g + h, h + a);
        return (((below ^ a) * b ^ c) * d ^ e) * f ^ (below + g) * h;
    }
}
