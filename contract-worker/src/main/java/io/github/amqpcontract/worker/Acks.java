package io.github.amqpcontract.worker;

import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import java.io.IOException;
import java.time.Duration;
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
    /** The longest that an ack waits for company, which it does only while more work is in sight. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final OpenConnection session;
    private final Channel channel;
    private final int batch;
    private final ReentrantLock writing = new ReentrantLock();
    private final Set<Job> unfinished = new LinkedHashSet<>();
    private final long[] finished;
    private int count;
    private long oldestNanos;
    private int inLap;
    private long lapNanos = System.nanoTime() - LINGER_NANOS;

    /** Until when more deliveries are expected at once, because the last lap was quick. */
    private long busyUntilNanos = lapNanos;

    private boolean lingering;
    private boolean sealed;
    private long frames;
    private long lastFrameNanos;

    Acks(OpenConnection session, Channel channel, int prefetch) {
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
                    keepTime();
                    if (count < batch) {
                        linger(LINGER_NANOS);
                        return true;
                    }
                    break;
                }
            }
            flush();
        }
        flush();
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
                count(1);
            }
            channel.basicReject(job.tag, requeue);
        } catch (IOException | RuntimeException failure) {
            failed(failure);
        } finally {
            writing.unlock();
        }
        return true;
    }

    /** A handler has run out of work. */
    void idle() {
        synchronized (this) {
            if (count == 0 || isBetweenBursts()) {
                return;
            }
        }
        flush();
    }

    /** Takes no more, and gives what will go back to the queue. */
    synchronized List<Encoded> seal() {
        sealed = true;
        return unfinished.stream().map(job -> job.message).toList();
    }

    /** How many frames it has sent. */
    synchronized long frames() {
        return frames;
    }

    synchronized Duration sinceLastFrame() {
        return Duration.ofNanos(System.nanoTime() - lastFrameNanos);
    }

    private void count(int more) {
        frames += more;
        lastFrameNanos = System.nanoTime();
    }

    /** A lap is a batch's worth of acks, however they were sent. */
    private void keepTime() {
        if (count == 1) {
            oldestNanos = System.nanoTime();
        }
        if (++inLap == batch) {
            long now = System.nanoTime();
            busyUntilNanos = now - lapNanos < LINGER_NANOS ? now + LINGER_NANOS : now;
            lapNanos = now;
            inLap = 0;
        }
    }

    /** Whether batches have been filling quickly, and the broker needs no ack to send the rest of this one. */
    private boolean isBetweenBursts() {
        return System.nanoTime() - busyUntilNanos < 0 && count + unfinished.size() <= batch;
    }

    private void linger(long nanos) {
        if (!lingering) {
            lingering = true;
            Threads.after(nanos, this::lingered);
        }
    }

    private synchronized void lingered() {
        lingering = false;
        long left = oldestNanos + LINGER_NANOS - System.nanoTime();
        if (count > 0 && left > 0) {
            linger(left);
        } else if (count > 0) {
            Threads.BACKGROUND.execute(this::flush);
        }
    }

    void flush() {
        writing.lock();
        try {
            long[] tags;
            int covered = 0;
            synchronized (this) {
                if (count == 0) {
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
                count(tags.length - Math.max(0, covered - 1));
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

    /** The broker delivers those messages again. */
    private void failed(Exception failure) {
        if (!(failure instanceof AlreadyClosedException)) {
            session.kill();
        }
    }
}
