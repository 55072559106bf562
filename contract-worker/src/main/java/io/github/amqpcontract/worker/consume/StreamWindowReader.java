package io.github.amqpcontract.worker.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.wire.Causation;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.StreamWindow;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.handle.DecodedMessage;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.handle.QueueHandlers;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.stream.StreamProbe;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a window of a stream on the calling thread. Its ends are values of {@code x-stream-offset}. */
public record StreamWindowReader(ServiceSetup setup, HandlerPipeline pipeline) {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final int PREFETCH = 100;

    /** A delivery, or else why no more will come. */
    private record Arrival(long tag, @Nullable StoredMessage message, String end) {}

    public Result<StreamWindow, ContractError> read(Object from, Object until) {
        Runnable user = new Semaphore(0)::release;
        try {
            Deadline deadline = Deadline.in(setup.connectTimeout());
            OpenConnection connection = setup.consuming().acquire(user, deadline);
            setup.establish(connection, deadline);
            long end = find(connection, until);
            long start = end == 0 ? 0 : find(connection, from);
            return Result.ok(
                    start < end
                            ? read(connection, start, end)
                            : pipeline.values().streamWindow(0, 0, end));
        } catch (IOException failure) {
            return Result.defect(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Result.defect(interrupted);
        } finally {
            setup.close();
            setup.consuming().release(user);
        }
    }

    private long find(OpenConnection connection, Object position) throws IOException {
        return ServiceSetup.within(Deadline.in(setup.connectTimeout()), () -> {
            try (StreamProbe probe = StreamProbe.open(connection, stream(), position)) {
                return probe.position();
            }
        });
    }

    private StreamWindow read(OpenConnection connection, long start, long end)
            throws IOException, InterruptedException {
        Channel channel = connection.openChannel();
        Arrivals arrivals = new Arrivals(channel, MessageStore.of(stream(), () -> {}));
        long next = start;
        long handled = 0;
        long skipped = 0;
        try {
            channel.basicQos(PREFETCH);
            channel.basicConsume(stream().name(), false, Map.of(Names.STREAM_OFFSET, start), arrivals);
            while (next < end) {
                Arrival arrival = arrivals.waiting.poll(
                        TimeUnit.NANOSECONDS.convert(setup.connectTimeout()), TimeUnit.NANOSECONDS);
                if (arrival == null || arrival.message == null) {
                    throw new IOException(arrival == null ? "the broker sent no more" : arrival.end);
                }
                Encoded message = loadAndRelease(arrival.message);
                long offset = StreamProbe.offset(message.headers());
                Source<?> source =
                        setup.topology().sourceOf(stream().name(), message).orElse(null);
                if (offset < end && source == null) {
                    skip(offset, QueueHandlers.whyUnmatched(stream(), message));
                    skipped++;
                } else if (offset < end && pipeline.source().equals(source)) {
                    boolean done = handleAsCause(message, offset, connection.broker());
                    handled += done ? 1 : 0;
                    skipped += done ? 0 : 1;
                }
                next = offset + 1;
                if (arrival.tag % (PREFETCH / 2) == 0) {
                    channel.basicAck(arrival.tag, true);
                }
            }
            return pipeline.values().streamWindow(handled, skipped, end);
        } catch (IOException | RuntimeException failure) {
            throw new IOException(
                    "Reading " + stream() + " stopped before offset " + next + ": " + FailureCauses.describe(failure),
                    failure);
        } finally {
            arrivals.end();
            OpenConnection.discard(channel);
        }
    }

    private static Encoded loadAndRelease(StoredMessage stored) throws IOException {
        try {
            return stored.load();
        } finally {
            stored.release();
        }
    }

    private boolean handleAsCause(Encoded message, long offset, InetSocketAddress broker) throws IOException {
        String outerCause = Causation.swap(message.messageId().orElse(null));
        try {
            return handle(message, offset, broker);
        } finally {
            Causation.swap(outerCause);
        }
    }

    /** False if the message is skipped. */
    private boolean handle(Encoded message, long offset, InetSocketAddress broker) throws IOException {
        DecodedMessage decoded = pipeline.decode(message, setup.limits());
        AttemptOutcome.Failure failure = decoded instanceof DecodedMessage.Valid valid
                ? pipeline.run(
                                pipeline.values()
                                        .delivery(pipeline.source(), valid.payload(), message, 1, false, broker),
                                setup.limits())
                        .failure()
                : ((DecodedMessage.Refused) decoded).failure();
        if (failure == null) {
            return true;
        }
        HandlerError error = failure.error();
        if (failure.kind() != FailureKind.INVALID && failure.kind() != FailureKind.REJECTED) {
            throw new IOException(error.reason(), error.cause().orElse(null));
        }
        skip(offset, error.reason());
        return false;
    }

    private void skip(long offset, String reason) {
        LOG.warn("Skipping offset {} of {}: {}", offset, stream(), Text.printable(MessageCopy.lastError(reason)));
    }

    private Queue stream() {
        return pipeline.source().queue();
    }

    /** Its callbacks come on the connection's reader thread. */
    private static final class Arrivals extends DefaultConsumer {
        final BlockingQueue<Arrival> waiting = new LinkedBlockingQueue<>();
        private final MessageStore store;
        private volatile boolean ended;

        Arrivals(Channel channel, MessageStore store) {
            super(channel);
            this.store = store;
        }

        @Override
        public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body)
                throws IOException {
            if (!ended) {
                Encoded message = DelayHeaders.asIfUndelayed(
                        MessageConversion.received(envelope.getExchange(), envelope.getRoutingKey(), properties, body));
                waiting.add(new Arrival(envelope.getDeliveryTag(), store.store(message, body, 0, () -> !ended), ""));
            }
            if (ended) {
                end();
            }
        }

        @Override
        public void handleCancel(String tag) {
            waiting.add(new Arrival(0, null, "the broker cancelled the subscription"));
        }

        @Override
        public void handleShutdownSignal(String tag, ShutdownSignalException signal) {
            waiting.add(new Arrival(0, null, FailureCauses.describe(signal)));
        }

        /** Lets go of what was prefetched beyond the window. */
        void end() {
            ended = true;
            for (Arrival left = waiting.poll(); left != null; left = waiting.poll()) {
                if (left.message != null) {
                    left.message.release();
                }
            }
        }
    }
}
