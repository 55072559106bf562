package io.github.amqpcontract.worker;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Queue;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Waits until a quorum queue has a channel's last acks. With 32 commands under way to the queue, the broker's channel
 * buffers further acks and forgets them if it closes, and the handled messages come again.
 *
 * <p>No reply confirms an ack. But the queue counts a cancelled consumer until its last delivery is settled, so for an only
 * consumer the count falling to zero is proof. Among several it is a good sign, and after it we allow a little time.
 */
final class LastAcks {
    /** Fewer frames than this can never fill the broker's pipeline. */
    private static final int HARMLESS_FRAMES = 16;

    private static final Duration LONGEST = Duration.ofSeconds(2);
    private static final Duration WITHOUT_PROOF = Duration.ofMillis(250);

    private final Channel channel;
    private final Queue queue;
    private long consumersWithUs;

    LastAcks(Channel channel, Queue queue) {
        this.channel = channel;
        this.queue = queue;
    }

    void beforeCancel() throws IOException {
        consumersWithUs = isQuorum() ? consumers() : 0;
    }

    /**
     * {@code allSettled} says that no delivery is going back with the channel. The waits count from the last frame, so a quiet
     * queue has none, and those of a worker's queues overlap.
     */
    void await(Acks acks, boolean allSettled) {
        if (!isQuorum() || acks.frames() <= HARMLESS_FRAMES) {
            return;
        }
        try {
            long expected = allSettled && consumersWithUs > 0 ? consumersWithUs - 1 : Long.MAX_VALUE;
            while (acks.sinceLastFrame().compareTo(LONGEST) < 0 && consumers() > expected) {
                Thread.sleep(1);
            }
            if (expected > 0) {
                TimeUnit.NANOSECONDS.sleep(
                        WITHOUT_PROOF.minus(acks.sinceLastFrame()).toNanos());
            }
        } catch (IOException | RuntimeException closed) {
            // Whatever was lost with the channel is delivered again.
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private long consumers() throws IOException {
        return channel.consumerCount(queue.name());
    }

    private boolean isQuorum() {
        return queue.type().equals("quorum");
    }
}
