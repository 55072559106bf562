package io.github.amqpcontract.dlq;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.TreeSet;

/**
 * Acks the letters of a pass, many with one frame. Such an ack covers every earlier tag of the channel, so it is sent
 * only for an unbroken run of finished letters. For one thread.
 */
final class PassAcks {
    private static final int MAX_WAITING = 100;

    private final Channel channel;
    private final TreeSet<Long> finished = new TreeSet<>();

    /** Every tag up to this one is acked. */
    private long ackedUpTo;

    private boolean unbroken = true;

    PassAcks(Channel channel) {
        this.channel = channel;
    }

    /** This letter may leave the queue. */
    void finished(long tag) throws IOException {
        finished.add(tag);
        if (finished.size() % MAX_WAITING == 0) {
            send();
        }
    }

    /** Some letter will never be finished, so from here on each is acked alone. */
    void leaveOneUnacked() {
        unbroken = false;
    }

    /** Acks what it can. A letter may still wait for an earlier one, so that one ack can cover both. */
    void send() throws IOException {
        long before = ackedUpTo;
        while (finished.remove(ackedUpTo + 1)) {
            ackedUpTo++;
        }
        if (ackedUpTo > before) {
            channel.basicAck(ackedUpTo, true);
        }
        while (!unbroken && !finished.isEmpty()) {
            long tag = finished.first();
            finished.remove(tag);
            channel.basicAck(tag, false);
        }
    }

    void sendAll() throws IOException {
        unbroken = false;
        send();
    }
}
