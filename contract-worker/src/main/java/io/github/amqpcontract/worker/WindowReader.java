package io.github.amqpcontract.worker;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a window of a stream on the calling thread. */
record WindowReader(ServiceSetup setup, Pipeline pipeline) {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final int PREFETCH = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** A delivery, or else why no more will come. */
    private record Arrival(long tag, @Nullable Encoded message, String end) {}

    static void check(
            Topology topology, Source<?> source, StreamPosition from, StreamPosition until, OptionProblems found) {
        if (found.given("read", source) && found.given("read", from) && found.given("read", until)) {
            Registrations.requireInContract(topology, source, found);
            found.require(
                    source.queue().isStream(),
                    "read",
                    source.queue() + " is no stream, so it cannot be read again. Use Queue.stream().");
            from.check("read", found);
            until.check("read", found);
        }
    }

    Result<StreamWindow, ContractError> read(StreamPosition from, StreamPosition until) {
        Runnable user = new Semaphore(0)::release;
        try {
            Deadline deadline = Deadline.in(setup.connectTimeout());
            OpenConnection session = setup.consuming().acquire(user, deadline);
            setup.establish(session, deadline);
            StreamProbe probe = new StreamProbe(session, stream(), PATIENCE);
            long end = ServiceSetup.within(deadline, () -> probe.find(until));
            long start = end == 0 ? 0 : ServiceSetup.within(deadline, () -> probe.find(from));
            return Result.ok(start < end ? read(session, start, end) : new StreamWindow(0, 0, end));
        } catch (IOException failure) {
            return Result.defect(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Result.defect(interrupted);
        } finally {
            setup.consuming().release(user);
        }
    }

    private StreamWindow read(OpenConnection session, long start, long end) throws IOException, InterruptedException {
        Channel channel = session.openChannel();
        long next = start;
        long handled = 0;
        long skipped = 0;
        try {
            BlockingQueue<Arrival> arrivals = subscribe(channel, start);
            while (next < end) {
                Arrival arrival =
                        arrivals.poll(TimeUnit.NANOSECONDS.convert(setup.connectTimeout()), TimeUnit.NANOSECONDS);
                if (arrival == null || arrival.message == null) {
                    throw new IOException(arrival == null ? "the broker sent no more" : arrival.end);
                }
                long offset = StreamProbe.offset(arrival.message.headers());
                if (offset < end && isOurs(arrival.message)) {
                    boolean done = handle(arrival.message, offset);
                    handled += done ? 1 : 0;
                    skipped += done ? 0 : 1;
                }
                next = offset + 1;
                if (arrival.tag % (PREFETCH / 2) == 0) {
                    channel.basicAck(arrival.tag, true);
                }
            }
            return new StreamWindow(handled, skipped, end);
        } catch (IOException | RuntimeException failure) {
            throw new IOException(
                    "Reading " + stream() + " stopped before offset " + next + ": " + FailureCauses.describe(failure),
                    failure);
        } finally {
            OpenConnection.discard(channel);
        }
    }

    private BlockingQueue<Arrival> subscribe(Channel channel, long start) throws IOException {
        BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
        channel.basicQos(PREFETCH);
        channel.basicConsume(
                stream().name(),
                false,
                Map.of(Names.STREAM_OFFSET, start),
                (tag, got) -> arrivals.add(new Arrival(
                        got.getEnvelope().getDeliveryTag(),
                        MessageConversion.received(
                                got.getEnvelope().getExchange(),
                                got.getEnvelope().getRoutingKey(),
                                got.getProperties(),
                                got.getBody()),
                        "")),
                tag -> arrivals.add(new Arrival(0, null, "the broker cancelled the subscription")),
                (tag, signal) -> arrivals.add(new Arrival(0, null, FailureCauses.describe(signal))));
        return arrivals;
    }

    private boolean isOurs(Encoded message) {
        return setup.topology()
                .sourceOf(stream().name(), message)
                .filter(pipeline.source()::equals)
                .isPresent();
    }

    /** False if the message is skipped. */
    private boolean handle(Encoded message, long offset) throws IOException {
        HandlerError error = pipeline.decode(message, setup.limits())
                .match(
                        payload -> pipeline.run(
                                new Delivery<>(pipeline.source(), payload, message, 1, false), setup.limits()),
                        invalid -> new Pipeline.Verdict(invalid, null),
                        cause -> Pipeline.Verdict.failed(HandlerError.Kind.DEFECT, HandlerError.describe(cause), cause))
                .error();
        if (error == null) {
            return true;
        }
        if (error.kind() != HandlerError.Kind.INVALID && error.kind() != HandlerError.Kind.REJECTED) {
            throw new IOException(error.reason(), error.cause().orElse(null));
        }
        LOG.warn("Skipping offset {} of {}: {}", offset, stream(), Text.printable(Copies.lastError(error)));
        return false;
    }

    private Queue stream() {
        return pipeline.source().queue();
    }
}
