package io.github.amqpcontract.worker;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subscription on one channel. Its deliveries can be settled only here, and only while it lives. Its callbacks run on
 * the connection's reader thread, so they only hand over.
 */
final class Feed extends DefaultConsumer {
    final OpenConnection session;
    final Acks acks;

    private final QueuePlan plan;
    private final Consumer<Job> deliveries;
    private final Runnable ended;
    private final LastAcks lastAcks;
    private final AtomicReference<String> end = new AtomicReference<>();
    private volatile boolean halted;
    private volatile boolean cancelledByBroker;
    private volatile List<Encoded> handedBack = List.of();
    private String tag = "";
    private boolean retiring;

    Feed(OpenConnection session, Channel channel, QueuePlan plan, Consumer<Job> deliveries, Runnable ended) {
        super(channel);
        this.session = session;
        this.plan = plan;
        this.deliveries = deliveries;
        this.ended = ended;
        this.lastAcks = new LastAcks(channel, plan.queue());
        this.acks = new Acks(session, channel, plan.prefetch());
    }

    void subscribe(Map<String, Object> arguments) throws IOException {
        getChannel().addShutdownListener(signal -> end(FailureCauses.describe(signal)));
        // A quorum queue's deliveries can trail its cancel-ok, and amqp-client would drop the connection over those.
        getChannel().setDefaultConsumer(this);
        getChannel().basicQos(plan.prefetch());
        tag = getChannel()
                .basicConsume(plan.queue().name(), false, plan.consumerTag(), false, plan.exclusive(), arguments, this);
    }

    @Override
    public void handleDelivery(String consumerTag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        try {
            Encoded message =
                    MessageConversion.received(envelope.getExchange(), envelope.getRoutingKey(), properties, body);
            Job job = new Job(this, envelope.getDeliveryTag(), message, envelope.isRedeliver());
            acks.delivered(job);
            deliveries.accept(job);
        } catch (RuntimeException | Error dropped) {
            // Out of memory, say. Were we to go on, an ack for many would cover this delivery too.
            end("a delivery could not be taken: " + HandlerError.describe(dropped));
            OpenConnection.discard(getChannel());
        }
    }

    @Override
    public void handleCancel(String consumerTag) {
        cancelledByBroker = true;
        end("the broker cancelled the subscription, as it does when a queue is deleted");
        OpenConnection.discard(getChannel());
    }

    /** Whether its deliveries can still be settled. */
    boolean isAlive() {
        return end.get() == null;
    }

    /** Whether its deliveries may still begin. */
    boolean isServing() {
        return !halted;
    }

    boolean wasCancelledByBroker() {
        return cancelledByBroker;
    }

    /** Why it ended, or null while it lives. */
    @Nullable
    String endedBy() {
        return end.get();
    }

    List<Encoded> handedBack() {
        return handedBack;
    }

    boolean isRetiring() {
        return retiring;
    }

    /**
     * Takes no more. What was prefetched is normally finished, since going back counts toward a delivery limit. But a
     * cancel would start a standby consumer while our handlers run, and a stream loses nothing by our stopping.
     */
    void retire() throws IOException {
        retiring = true;
        if (plan.hasSingleActiveConsumer() || plan.queue().isStream()) {
            halted = true;

        } else {
            lastAcks.beforeCancel();
            getChannel().basicCancel(tag);
        }
    }

    /** From here on nothing begins, and nothing more is settled or copied. Does not block. */
    void end(String why) {
        synchronized (this) {
            if (!isAlive()) {
                return;
            }
            halted = true;
            handedBack = acks.seal();
            end.set(why);
        }
        ended.run();
    }

    /** Sends the last acks and closes the channel, which hands back the rest. May wait for the broker. */
    void close() {
        end("closed");
        if (getChannel().isOpen()) {
            acks.flush();
            lastAcks.await(acks, handedBack.isEmpty());
            OpenConnection.close(getChannel());
        }
    }
}
