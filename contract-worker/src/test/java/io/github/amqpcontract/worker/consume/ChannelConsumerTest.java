package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.RecordingConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.EngineEffects;
import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ChannelConsumerTest {
    private final CompletableFuture<Boolean> subscribed = new CompletableFuture<>();
    private final List<String> effects = new CopyOnWriteArrayList<>();

    /** Runs the real engine over one channel. It gets no thread, so its deliveries stay where they are. */
    @SuppressWarnings("unchecked")
    private EngineShell consume(Queue queue, RecordingConnection broker) {
        var policy =
                new ConsumePolicy(new SettlePolicy(queue, DeliveryLimit.NONE, false), false, 10, 1, 1, FlowPolicy.NONE);
        var plan = new QueuePlan(queue, null, policy, "", false, List.of(Map.of()), null, null, () -> {});
        var intake = new DeliveryIntake(plan, Limits.defaults(), MessageStore.of(queue, () -> {}), null);
        EngineShell shell = new EngineShell(
                queue, policy, () -> {}, made -> (EngineEffects<ReceivedMessage>) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {EngineEffects.class},
                        (proxy, method, arguments) -> {
                            effects.add(method.getName());
                            if (!method.getName().equals("openChannel")) {
                                return null;
                            }
                            var channel = new ChannelConsumer(
                                    plan,
                                    0,
                                    made,
                                    Threads.BACKGROUND,
                                    intake,
                                    new CrashNoteQueue(queue, null),
                                    null,
                                    subscribed);
                            channel.open(() -> broker.connection, connection -> {}, null);
                            return channel;
                        }));
        shell.tell((engine, now) -> engine.consume(true, now));
        return shell;
    }

    @Test
    void aDeliveryThatCannotBeTakenEndsTheChannelBeforeAnAckCanCoverIt() throws Exception {
        try (var broker = new RecordingConnection()) {
            EngineShell shell = consume(Queue.classic("q"), broker);
            subscribed.join();
            broker.calls.clear();
            var tooLarge = new AMQP.BasicProperties() {
                @Override
                public String getContentType() {
                    throw new OutOfMemoryError("planted");
                }
            };

            for (int tag = 1; tag <= 3; tag++) {
                broker.consumer
                        .join()
                        .handleDelivery(
                                "",
                                new Envelope(tag, false, "", "q"),
                                tag == 2 ? tooLarge : new AMQP.BasicProperties(),
                                new byte[0]);
            }

            assertThat(shell.ask(engine -> engine.snapshot(0))
                            .partitions()
                            .get(0)
                            .outage())
                    .contains("planted");
            assertThat(effects).containsOnlyOnce("forget");
            assertThat(broker.calls.take()).isEqualTo("abort");
        }
    }

    @Test
    void aUserWhoMayNotCountAQueueStillConsumesIt() throws Exception {
        try (var broker = new RecordingConnection()) {
            var refusal = new AMQP.Channel.Close.Builder()
                    .replyCode(AMQP.ACCESS_REFUSED)
                    .replyText("ACCESS_REFUSED")
                    .build();
            broker.failures.put(
                    "queueDeclarePassive", new IOException(new ShutdownSignalException(false, false, refusal, null)));

            EngineShell shell = consume(Queue.quorum("q"), broker);
            subscribed.join();
            shell.tell((engine, now) -> engine.consume(false, now));
            shell.await(QueueEngine::isStopped, Deadline.in(Duration.ofDays(1)));

            assertThat(broker.calls)
                    .containsSubsequence("basicConsume", "basicCancel", "abort")
                    .doesNotContain("consumerCount");
        }
    }
}
