package io.github.amqpcontract.worker.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.PassiveDeclare;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.wire.BrokerTimeouts;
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
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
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
            QueueBarrier barrier,
            boolean mayCount,
            DefaultConsumer callbacks) {}

    /** After a close that the broker has answered, or has itself asked for, its queue hears of it within this time. */
    private static final Duration AFTER_CLOSE = Duration.ofSeconds(1);

    private static final Duration FOR_CRASH_NOTES = Duration.ofSeconds(1);

    /** The queue on the broker, which may be a partition. */
    final Queue queue;

    private final QueuePlan plan;
    private final EngineShell shell;
    private final DeliveryIntake intake;
    private final CrashNoteQueue notes;
    private final @Nullable StreamCursor cursor;

    /** Hears of each subscription, and of why one failed. */
    private final CompletableFuture<Boolean> subscribed;

    private final Executor calls;
    private final Map<String, Object> arguments;
    private final String firstTag;

    private volatile @Nullable Open open;
    private volatile boolean alive = true;
    private volatile boolean lost;
    private volatile String queueName;
    private @Nullable String consumerTag;
    private int consumersStarted;

    ChannelConsumer(
            QueuePlan plan,
            int partition,
            EngineShell shell,
            Executor threads,
            DeliveryIntake intake,
            CrashNoteQueue notes,
            @Nullable StreamCursor cursor,
            CompletableFuture<Boolean> subscribed) {
        this.plan = plan;
        this.queue = plan.consumed(partition);
        this.queueName = queue.name();
        this.shell = shell;
        this.calls = BoundedExecutor.serial(threads, this::failed);
        this.intake = intake;
        this.notes = notes;
        this.cursor = cursor;
        this.subscribed = subscribed;
        this.firstTag = plan.consumerTag().isEmpty() ? randomTag() : plan.consumerTag();
        this.arguments = new HashMap<>(plan.arguments().get(partition));
    }

    /** A tag is no secret, and starting a secure generator would hold up the first message. */
    private static String randomTag() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return "amqp-contract-" + new UUID(random.nextLong(), random.nextLong());
    }

    /** Whether its deliveries can still be settled. */
    boolean isAlive() {
        return alive && connection().isOpen();
    }

    /** Whether it has ended in any way but by the engine's own close. */
    boolean isLost() {
        return lost || !connection().isOpen();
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
            Deadline answerBy = Deadline.in(BrokerTimeouts.QUORUM_COUNT);
            if (plan.policy().needsCounts() || QueueTypes.isQuorum(queue)) {
                counts = count(channel);
                channel = counts == null ? connection.openChannel() : channel;
            }
            DefaultConsumer callbacks = new Callbacks(channel);
            open = new Open(
                    connection,
                    channel,
                    new AckWriter(connection, channel),
                    new QueueBarrier(channel, queue, counts != null),
                    counts != null,
                    callbacks);
            channel.addShutdownListener(this::failed);
            // A quorum queue's deliveries can trail its cancel-ok, and amqp-client would drop the connection over
            // those.
            channel.setDefaultConsumer(callbacks);
            int counted = counts == null ? 0 : counts.getConsumerCount();
            // The broker says that a quorum queue has none if it is slow to answer.
            int consumers = counted == 0 && counts != null && answerBy.hasPassed() ? -1 : counted;
            shell.tell((engine, now) -> engine.channelOpened(this, consumers, now));
        });
    }

    /** Null if this user may not ask, which closes the channel. A call that times out would leave it open. */
    private AMQP.Queue.@Nullable DeclareOk count(Channel channel) throws IOException {
        try {
            return PassiveDeclare.counts(channel, queueName).orElse(null);
        } catch (IOException failure) {
            OpenConnection.discard(channel);
            throw failure;
        }
    }

    @Override
    public void consume() {
        call(() -> {
            Channel channel = opened().channel();
            opened().acks().flush();
            channel.basicQos(plan.policy().prefetch());
            consumerTag = channel.basicConsume(
                    queueName, false, nextTag(), false, plan.exclusive(), arguments, opened().callbacks());
            shell.tell((engine, now) -> engine.subscribed(this, now));
            subscribed.complete(true);
        });
    }

    /** After a pause, the cancelled consumer's tag is taken for as long as it has deliveries. */
    private String nextTag() {
        String suffix = consumersStarted == 0 ? "" : "-" + consumersStarted;
        consumersStarted++;
        return Text.cut(firstTag, Text.SHORT_STRING - suffix.length()) + suffix;
    }

    @Override
    public void countReady() {
        call(() -> {
            Open now = opened();
            now.acks().flush();
            long ready = now.mayCount() ? now.channel().messageCount(queueName) : 0;
            shell.tell((engine, time) -> engine.counted(this, ready, time));
        });
    }

    String queueName() {
        return queueName;
    }

    /**
     * For a test: gives the number of ready messages, once the engine has all that the queue had sent. The first question
     * passes through the queue behind those deliveries, and the second through the channel.
     */
    Future<Long> flush() {
        var ready = new FutureTask<>(() -> {
            opened().acks().flush();
            long count = QueueCounts.await(opened().channel(), queueName).getMessageCount();
            opened().channel().basicQos(plan.policy().prefetch());
            // A stream counts the messages that have been read too.
            return queue.isStream() ? 0 : count;
        });
        calls.execute(ready);
        return ready;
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
                // The next worker must not read a note that we have yet to take back.
                notes.awaitWritten(FOR_CRASH_NOTES);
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
        lost |= alive;
        alive = false;
        try {
            String why = cause == null ? what : what + FailureCauses.describe(cause);
            subscribed.completeExceptionally(new IOException("Cannot consume " + queue + ": " + why, cause));
            Open last = open;
            if (last != null) {
                OpenConnection.discard(last.channel());
            }
            ended(why);
        } catch (Throwable thrown) {
            shell.recoverFrom(thrown);
        }
    }

    private void ended(String why) {
        Open last = open;
        // The broker gives up on a silent peer after three heartbeats at most.
        Duration brokerMayLag = last == null || last.connection().isOpen()
                ? AFTER_CLOSE
                : Duration.ofSeconds(4L * Math.max(1, last.connection().heartbeatSeconds()));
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
            if (cursor != null) {
                cursor.suspectReplacement();
            }
            lose(
                    "the broker cancelled the subscription, as it does when a queue is deleted or an ack is overdue",
                    null);
        }
    }
}
