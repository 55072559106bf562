package io.github.amqpcontract.worker.consume;

import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.worker.settle.SettleCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/** Writes one channel's acks and rejections, in the engine's order. A write may block, so it never holds the engine's lock. */
final class AckWriter {
    private final OpenConnection connection;
    private final Channel channel;
    private final ConcurrentLinkedQueue<SettleCommand> commands = new ConcurrentLinkedQueue<>();
    private final ReentrantLock writing = new ReentrantLock();

    // Under the lock.
    private long frames;
    private long lastFrameNanos;

    AckWriter(OpenConnection connection, Channel channel) {
        this.connection = connection;
        this.channel = channel;
    }

    void add(SettleCommand command) {
        commands.add(command);
    }

    /** Returns once all that was added before has been written, or can no longer be. */
    void flush() {
        writing.lock();
        try {
            if (!commands.isEmpty()) {
                writeAll();
            }
        } catch (AlreadyClosedException closed) {
            // The broker delivers those messages again.
        } catch (IOException | RuntimeException | Error broken) {
            // Half a frame may be on the wire.
            connection.drop("Sending acks", broken);
        } finally {
            writing.unlock();
        }
    }

    private void writeAll() throws IOException {
        connection.cork();
        try {
            for (SettleCommand command = commands.poll(); command != null; command = commands.poll()) {
                write(command);
            }
        } finally {
            lastFrameNanos = System.nanoTime();
            connection.uncork();
        }
    }

    private void write(SettleCommand command) throws IOException {
        frames += command instanceof SettleCommand.Ack ack ? ack.frames() : 1;
        if (command instanceof SettleCommand.Ack ack) {
            if (ack.covered() > 0) {
                channel.basicAck(ack.tags()[ack.covered() - 1], ack.covered() > 1);
            }
            for (int i = ack.covered(); i < ack.tags().length; i++) {
                channel.basicAck(ack.tags()[i], false);
            }
        } else if (command instanceof SettleCommand.Reject reject) {
            channel.basicReject(reject.tag(), reject.requeue());
        } else if (command instanceof SettleCommand.HandBack handBack) {
            channel.basicNack(handBack.lastTag(), true, true);
        }
    }

    /** How many frames it has sent. For a thread that has flushed, once no more are added. */
    long frames() {
        return frames;
    }

    Duration sinceLastFrame() {
        return Duration.ofNanos(System.nanoTime() - lastFrameNanos);
    }
}
