package io.github.amqpcontract.worker;

import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.link.Session;
import io.github.amqpcontract.client.time.Threads;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Settles one channel's deliveries, each once, in as few frames as it can. An ack for many reaches only up to the oldest
 * delivery that is unfinished; finished ones beyond that are acked one by one.
 *
 * <p>The monitor guards the state and is never held during I/O. {@code writing} keeps flushes in order.
 */
final class Acks {
    /** The longest that an ack waits for company while handlers are busy. When they are not, it goes at once. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /**
     * With 32 commands under way to a quorum queue, the broker's channel buffers further acks, and forgets them if it
     * closes. Nothing reports when that buffer is empty. So a closing channel gathers its acks into few frames and, if it
     * has sent more than {@link #SAFE_BURST} since it last knew the queue to be up to date, gives it this long.
     */
    private static final long CALM_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    private static final int SAFE_BURST = 16;

    private final Session session;
    private final Channel channel;
    private final int batch;
    private final ReentrantLock writing = new ReentrantLock();
    private final Set<Job> unfinished = new LinkedHashSet<>();
    private final long[] finished;
    private int count;
    private boolean lingering;
    private boolean closing;
    private boolean sealed;
    private int burst;

    Acks(Session session, Channel channel, int prefetch) {
        this.session = session;
        this.channel = channel;
        this.batch = Math.max(1, prefetch / 2);
        this.finished = new long[prefetch];
    }

    synchronized void delivered(Job job) {
        unfinished.add(job);
    }

    /** False if it is too late: the delivery has gone back to its queue. */
    boolean ack(Job job) {
        while (true) {
            synchronized (this) {
                if (sealed) {
                    return false;
                }
                // The broker can exceed the prefetch for a moment, when a quorum queue changes its leader.
                if (count < finished.length) {
                    unfinished.remove(job);
                    finished[count++] = job.tag;
                    if (closing || count < batch) {
                        linger();
                        return true;
                    }
                    break;
                }
            }
            flush(true);
        }
        flush(false);
        return true;
    }

    /** Leaves the delivery to the broker, which dead-letters it if the queue has a way to, and otherwise discards it. */
    boolean reject(Job job) {
        return reject(job, false);
    }

    /** Hands the delivery back to its queue, which counts it as failed. */
    boolean requeue(Job job) {
        return reject(job, true);
    }

    private boolean reject(Job job, boolean requeue) {
        writing.lock();
        try {
            synchronized (this) {
                if (sealed) {
                    return false;
                }
                unfinished.remove(job);
                wrote(1);
            }
            channel.basicReject(job.tag, requeue);
        } catch (IOException | RuntimeException failure) {
            failed(failure);
        } finally {
            writing.unlock();
        }
        return true;
    }

    /** There is no more work in sight. */
    void idle() {
        synchronized (this) {
            if (count == 0) {
                return;
            }
        }
        flush(false);
    }

    /** {@code willCatchUp} says that the acks so far are sure to reach the queue before the channel closes. */
    void beginClosing(boolean willCatchUp) {
        writing.lock();
        try {
            synchronized (this) {
                closing = true;
                burst = willCatchUp ? 0 : burst;
            }
        } finally {
            writing.unlock();
        }
    }

    /** Takes no more, and gives what will go back to the queue. */
    synchronized List<Encoded> seal() {
        sealed = true;
        return unfinished.stream().map(job -> job.message).toList();
    }

    /** Sends the last acks, and waits until closing the channel cannot lose them. */
    void finish(Queue queue) {
        flush(true);
        synchronized (this) {
            if (burst <= SAFE_BURST || !queue.type().equals("quorum")) {
                return;
            }
        }
        try {
            // The answer shows that the broker's channel has read every ack, and that the queue is responding.
            channel.queueDeclarePassive(queue.name());
            TimeUnit.NANOSECONDS.sleep(CALM_NANOS);
            channel.queueDeclarePassive(queue.name());
        } catch (IOException | RuntimeException closed) {
            // Whatever was lost with the channel is delivered again.
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void linger() {
        if (!lingering) {
            lingering = true;
            boolean calm = closing;
            Threads.after(calm ? CALM_NANOS : LINGER_NANOS, () -> lingered(calm));
        }
    }

    private synchronized void lingered(boolean calm) {
        lingering = false;
        if (count > 0) {
            Threads.BACKGROUND.execute(() -> flush(calm));
        }
    }

    private void flush(boolean evenIfClosing) {
        writing.lock();
        try {
            long[] tags;
            int covered = 0;
            synchronized (this) {
                if (count == 0) {
                    return;
                }
                if (closing && !evenIfClosing) {
                    linger();
                    return;
                }
                tags = Arrays.copyOf(finished, count);
                count = 0;
                Arrays.sort(tags);
                long oldest = unfinished.isEmpty()
                        ? Long.MAX_VALUE
                        : unfinished.iterator().next().tag;
                while (covered < tags.length && tags[covered] < oldest) {
                    covered++;
                }
                wrote(tags.length - Math.max(0, covered - 1));
            }
            write(tags, covered);
        } catch (IOException | RuntimeException failure) {
            failed(failure);
        } finally {
            writing.unlock();
        }
    }

    private void write(long[] tags, int covered) throws IOException {
        session.cork();
        try {
            if (covered > 0) {
                channel.basicAck(tags[covered - 1], covered > 1);
            }
            for (int i = covered; i < tags.length; i++) {
                channel.basicAck(tags[i], false);
            }
        } finally {
            session.uncork();
        }
    }

    private void wrote(int frames) {
        burst = Math.min(burst + frames, SAFE_BURST + 1);
    }

    /** The broker delivers those messages again. */
    private void failed(Exception failure) {
        if (!(failure instanceof AlreadyClosedException)) {
            session.kill();
        }
    }
}
