package io.github.amqpcontract.worker.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.PassiveDeclare;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.settle.SettleCommand;
import io.github.amqpcontract.worker.stream.StreamCursor;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One channel of one queue, from its opening to its end. It makes the engine's calls one after the other on a borrowed
 * thread, which owns the fields that are not volatile, and reports each answer as an event. The broker's callbacks come on
 * the connection's reader thread, and only hand over.
 */
final class ChannelConsumer implements ChannelEffects {
    private interface Call {
        void make() throws IOException;
    }

    private record Open(
            OpenConnection connection,
            Channel channel,
            AckWriter acks,
            QuorumBarrier barrier,
            DefaultConsumer callbacks) {}

    private final QueuePlan plan;
    private final EngineShell shell;
    private final DeliveryIntake intake;
    private final @Nullable StreamCursor cursor;

    /** Hears of each subscription, and of why one failed. */
    private final CompletableFuture<Boolean> subscribed;

    private final SerialExecutor calls = new SerialExecutor(Threads.BACKGROUND, this::failed);
    private final Map<String, Object> arguments;
    private final String firstTag;

    private volatile @Nullable Open open;
    private volatile boolean alive = true;

    private String queueName;
    private @Nullable String consumerTag;
    private int consumersStarted;

    ChannelConsumer(
            QueuePlan plan,
            EngineShell shell,
            DeliveryIntake intake,
            @Nullable StreamCursor cursor,
            CompletableFuture<Boolean> subscribed) {
        this.plan = plan;
        this.queueName = plan.queue().name();
        this.shell = shell;
        this.intake = intake;
        this.cursor = cursor;
        this.subscribed = subscribed;
        this.firstTag = plan.consumerTag().isEmpty() ? "amqp-contract-" + UUID.randomUUID() : plan.consumerTag();
        this.arguments = new HashMap<>(plan.arguments());
    }

    /** Whether its deliveries can still be settled. */
    boolean isAlive() {
        return alive && connection().isOpen();
    }

    /** Only once it has been opened. */
    OpenConnection connection() {
        return opened().connection();
    }

    private Open opened() {
        return Objects.requireNonNull(open);
    }

    /** {@code beforehand} gets the connection first. {@code instance} is null unless the queue is per-instance. */
    void open(
            Supplier<@Nullable OpenConnection> consuming,
            Consumer<OpenConnection> beforehand,
            @Nullable InstanceQueue instance) {
        call(() -> {
            OpenConnection connection = consuming.get();
            if (connection == null) {
                throw new IOException("there is no connection");
            }
            beforehand.accept(connection);
            if (instance != null) {
                queueName = instance.declare(connection);
            }
            if (cursor != null) {
                arguments.put(Names.STREAM_OFFSET, cursor.resume(connection));
            }
            Channel channel = connection.openChannel();
            AMQP.Queue.DeclareOk counts = null;
            if (plan.policy().needsCounts() || QueueTypes.isQuorum(plan.queue())) {
                counts = PassiveDeclare.counts(channel, plan.queue().name()).orElse(null);
                channel = counts == null ? connection.openChannel() : channel;
            }
            DefaultConsumer callbacks = new Callbacks(channel);
            open = new Open(
                    connection,
                    channel,
                    new AckWriter(connection, channel),
                    new QuorumBarrier(channel, plan.queue(), counts != null),
                    callbacks);
            channel.addShutdownListener(this::failed);
            // A quorum queue's deliveries can trail its cancel-ok, and amqp-client would drop the connection over
            // those.
            channel.setDefaultConsumer(callbacks);
            long ready = counts == null ? 0 : counts.getMessageCount();
            int consumers = counts == null ? 0 : counts.getConsumerCount();
            shell.tell((engine, now) -> engine.channelOpened(this, ready, consumers, now));
        });
    }

    @Override
    public void consume(int window) {
        call(() -> {
            consumerTag = startConsumer(window, arguments);
            if (window == 1) {
                opened().barrier().awaitDeliveries();
            }
            shell.tell((engine, now) -> engine.subscribed(this, now));
            subscribed.complete(true);
        });
    }

    /**
     * The new consumer joins the standbys first. RabbitMQ 4 picks the next one by priority and then by prefetch, and ours has
     * one less than theirs, so it needs the priority. RabbitMQ 3 picks whoever has waited longest.
     */
    @Override
    public void replaceActiveConsumer(int window) {
        call(() -> {
            String wider = startConsumer(window, Arguments.with(arguments, Arguments.CONSUMER_PRIORITY, 1));
            opened().channel().basicCancel(consumerTag);
            consumerTag = wider;
            shell.tell((engine, now) -> engine.subscribed(this, now));
        });
    }

    @Override
    public void countConsumers() {
        call(() -> {
            opened().acks().flush();
            int consumers = opened().barrier().countConsumers();
            shell.tell((engine, now) -> engine.counted(this, consumers, now));
        });
    }

    private String startConsumer(int window, Map<String, Object> consumerArguments) throws IOException {
        Channel channel = opened().channel();
        // The window counts on the acks so far having reached the broker.
        opened().acks().flush();
        channel.basicQos(window);
        return channel.basicConsume(
                queueName, false, nextTag(), false, plan.exclusive(), consumerArguments, opened().callbacks());
    }

    /**
     * A cancelled consumer's tag is taken while it has deliveries. Later tags sort after earlier ones, because RabbitMQ 3.10
     * takes a channel's deliveries back in the order of their consumers' tags.
     */
    private String nextTag() {
        String suffix = consumersStarted == 0 ? "" : String.format(Locale.ROOT, "-%08d", consumersStarted);
        consumersStarted++;
        return Text.cut(firstTag, Text.SHORT_STRING - suffix.length()) + suffix;
    }

    @Override
    public void cancel() {
        call(() -> {
            opened().acks().flush();
            opened().barrier().awaitDeliveries();
            opened().channel().basicCancel(consumerTag);
            consumerTag = null;
            shell.tell((engine, now) -> engine.cancelled(this, now));
        });
    }

    @Override
    public void send(SettleCommand command) {
        AckWriter acks = opened().acks();
        acks.add(command);
        shell.afterEventFirst(acks::flush);
    }

    @Override
    public void close(boolean allSettled) {
        alive = false;
        shell.afterEvent(() -> calls.execute(() -> {
            Open closing = open;
            if (closing != null && closing.channel().isOpen()) {
                closing.acks().flush();
                closing.barrier().awaitAcks(closing.acks(), allSettled && consumerTag == null);
                OpenConnection.close(closing.channel());
            }
            ended("closed");
        }));
    }

    private void call(Call call) {
        shell.afterEvent(() -> calls.execute(() -> {
            try {
                if (alive) {
                    call.make();
                }
            } catch (IOException failure) {
                failed(failure);
            }
        }));
    }

    private void failed(Throwable failure) {
        lose("", failure);
    }

    /** Nothing is allocated outside the try, since the cause may be a lack of memory. */
    private void lose(String what, @Nullable Throwable cause) {
        alive = false;
        try {
            String why = cause == null ? what : what + FailureCauses.describe(cause);
            subscribed.completeExceptionally(new IOException("Cannot consume " + plan.queue() + ": " + why, cause));
            Open lost = open;
            if (lost != null) {
                OpenConnection.discard(lost.channel());
            }
            ended(why);
        } catch (Throwable thrown) {
            shell.recoverFrom(thrown);
        }
    }

    private void ended(String why) {
        Open last = open;
        // The broker gives up on a silent peer after three heartbeats at most.
        Duration brokerMayLag = Duration.ofSeconds(
                last == null ? 0 : 4L * Math.max(1, last.connection().heartbeatSeconds()));
        shell.tell((engine, now) -> engine.channelClosed(this, why, brokerMayLag, now));
    }

    private final class Callbacks extends DefaultConsumer {
        Callbacks(Channel channel) {
            super(channel);
        }

        @Override
        public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
            try {
                if (alive) {
                    InFlightDelivery<ReceivedMessage> delivery =
                            intake.take(ChannelConsumer.this, envelope, properties, body);
                    shell.tell((engine, now) -> engine.delivered(ChannelConsumer.this, delivery, now));
                }
            } catch (IOException | RuntimeException | Error dropped) {
                // Out of memory, say. Were we to go on, an ack for many would cover this delivery too.
                lose("a delivery could not be taken: ", dropped);
            }
        }

        @Override
        public void handleCancel(String tag) {
            alive = false;
            if (cursor != null) {
                cursor.suspectReplacement();
            }
            lose(
                    "the broker cancelled the subscription, as it does when a queue is deleted or an ack is overdue",
                    null);
        }
    }
}
