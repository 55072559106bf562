package io.github.amqpcontract.worker.consume;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.wire.BrokerTimeouts;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for what is on its way between a channel and its queue, which AMQP has no call for. For one thread at a time.
 */
final class QueueBarrier {
    /** Fewer frames than this can never fill the broker's pipeline. */
    private static final int HARMLESS_FRAMES = 16;

    private static final Duration LONGEST = Duration.ofSeconds(2);
    private static final Duration WITHOUT_PROOF = Duration.ofMillis(250);

    /** In a cluster, a close can overtake the last acks on their way to a classic queue. */
    private static final Duration TO_ANOTHER_NODE = Duration.ofMillis(100);

    private final Channel channel;
    private final Queue queue;
    private final boolean mayCount;
    private long consumersWithUs;

    QueueBarrier(Channel channel, Queue queue, boolean mayCount) {
        this.mayCount = mayCount;
        this.channel = channel;
        this.queue = queue;
    }

    /**
     * Waits for the deliveries that the queue has sent. The first question passes through the queue behind them, and the
     * second through the channel. Without this a cancel overtakes them, and the queue counts each as returned.
     */
    void awaitDeliveries() throws IOException {
        if (isQuorum() && mayCount) {
            countConsumers();
            consumersWithUs = countConsumers();
        }
    }

    /**
     * Waits until the queue has the channel's last acks. With 32 commands under way to the queue, the broker's channel
     * buffers further acks and forgets them if it closes, and the handled messages come again.
     *
     * <p>No reply confirms an ack. But the queue counts a cancelled consumer until its last delivery is settled, so for an
     * only consumer the count falling to zero is proof. Among several it is a good sign, and after it we allow a little
     * time. The waits count from the last frame, so a quiet queue has none.
     *
     * @param cancelledAndSettled whether the consumer is cancelled, and no delivery is going back with the channel
     */
    void awaitAcks(AckWriter acks, boolean cancelledAndSettled) {
        if (queue.type().equals("classic") && acks.frames() > 0) {
            Deadline arrived = Deadline.in(TO_ANOTHER_NODE.minus(acks.sinceLastFrame()));
            while (!arrived.hasPassed()) {
                LockSupport.parkNanos(arrived.nanosLeft());
            }
        }
        if (!isQuorum() || acks.frames() <= HARMLESS_FRAMES) {
            return;
        }
        try {
            long expected = cancelledAndSettled && consumersWithUs > 0 ? consumersWithUs - 1 : Long.MAX_VALUE;
            while (mayCount && acks.sinceLastFrame().compareTo(LONGEST) < 0 && !countsAtMost(expected)) {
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

    private boolean countsAtMost(long consumers) throws IOException {
        long askedAt = System.nanoTime();
        return countConsumers() <= consumers && System.nanoTime() - askedAt < BrokerTimeouts.QUORUM_COUNT.toNanos();
    }

    /** Standbys are not counted. */
    @CanIgnoreReturnValue
    private int countConsumers() throws IOException {
        return channel.queueDeclarePassive(queue.name()).getConsumerCount();
    }

    private boolean isQuorum() {
        return QueueTypes.isQuorum(queue);
    }
}
