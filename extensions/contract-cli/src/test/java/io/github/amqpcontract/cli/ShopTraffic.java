package io.github.amqpcontract.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** A client and a worker in one virtual host, with an account of what was sent and what became of it. */
final class ShopTraffic implements AutoCloseable {
    /** {@code due} is in epoch milliseconds. */
    public record Job(String id, String region, long due) {}

    /** It waits in two levels. */
    static final Duration DELAY = ofMillis(1250);

    /** More than the 32 that the broker forwards at a time, so that a few that are held would show. */
    static final int BURST = 40;

    private static final int FEW = 5;
    private static final Exchange SHOP = Exchange.topic("shop");
    private static final Retry ONCE =
            Retry.ttlBackoff().maxRetries(1).initialDelay(ofMillis(300)).jitter(false);

    static final Command<Job> BILL = Command.of(
                    SHOP, "bill", Queue.quorum("billing").retry(ONCE).deadLetterQueue(), Job.class)
            .delayable(ofSeconds(2));
    static final Event<Job> NOTICE =
            Event.of(SHOP, "notice.{region}", Job.class).delayable(ofSeconds(2));
    private static final Subscription<Job> MAIL =
            NOTICE.consumedBy(Queue.classic("mail").retry(ONCE).deadLetterQueue(), "notice.eu");
    private static final Event<Job> ENTRY = Event.of(SHOP, "entry", Job.class).partitionedBy("region");
    private static final Subscription<Job> BOOK =
            ENTRY.consumedBy(Queue.quorum("ledger").partitions(2).deadLetterQueue());
    private static final Event<Job> RUMOUR =
            Event.of(SHOP, "rumour", Job.class).allowUnrouted().delayable(ofSeconds(2));

    static final Contract CONTRACT = Contract.of(BILL, MAIL, BOOK, RUMOUR);

    private final ManagementNode node = ManagementNode.get();
    private final String host;
    private final Client client;
    private final Worker worker;
    private final Set<String> owed = ConcurrentHashMap.newKeySet();
    private final List<String> early = new CopyOnWriteArrayList<>();
    private final List<Job> booked = new CopyOnWriteArrayList<>();
    private final Map<String, Long> failedAt = new ConcurrentHashMap<>();

    ShopTraffic(String host) {
        this.host = host;
        worker = Worker.builder(CONTRACT)
                .uri(node.uri(host))
                .handle(BILL, this::handle)
                .handle(MAIL, this::handle)
                .handle(BOOK, delivery -> {
                    booked.add(delivery.payload());
                    return handle(delivery);
                })
                .start()
                .getOrThrow();
        client = Client.builder(CONTRACT).uri(node.uri(host)).connect().getOrThrow();
    }

    private Result<Void, HandlerError> handle(Delivery<Job> delivery) {
        Job job = delivery.payload();
        long now = System.currentTimeMillis();
        if (job.id().startsWith("flaky") && delivery.attempt() == 1) {
            failedAt.putIfAbsent(job.id(), now);
            return Handler.retry("not yet");
        }
        if (now < Math.max(job.due(), failedAt.getOrDefault(job.id(), 0L) + 290)) {
            early.add(job.id());
        }
        owed.remove(job.id());
        return job.id().startsWith("bad") ? Handler.reject("no good") : Result.ok();
    }

    /** Sends plain messages, ones that are retried or dead-lettered, delayed ones and partitioned ones. */
    void sendEverything() {
        for (int i = 0; i < BURST; i++) {
            send(RUMOUR.message(new Job("rumour", "eu", 0)).delay(DELAY));
            send(ENTRY.message(owe("entry-" + i, "region-" + i % 4, 0)));
        }
        for (Route<Job> route : List.of(BILL, NOTICE)) {
            for (int i = 0; i < FEW; i++) {
                for (String kind : List.of("plain", "flaky", "bad")) {
                    send(route.message(owe(kind + route.routingKey() + i, "eu", 0)));
                }
            }
            sendDelayed(route, BURST);
        }
    }

    void sendDelayed(Route<Job> route, int count) {
        for (int i = 0; i < count; i++) {
            Job job = owe("late" + route.routingKey() + i, "eu", System.currentTimeMillis() + DELAY.toMillis());
            send(route.message(job).delay(DELAY));
        }
    }

    private Job owe(String id, String region, long due) {
        owed.add(id);
        return new Job(id, region, due);
    }

    /** A full queue refuses a message, and a publisher then sends it again. */
    private void send(Outgoing<Job> message) {
        if (!client.publish(message).isOk()) {
            await().atMost(ofSeconds(30))
                    .untilAsserted(
                            () -> assertThat(client.publish(message).toString()).startsWith("Ok"));
        }
    }

    void pause() {
        worker.pause();
    }

    void resume() {
        worker.resume();
    }

    Set<String> owed() {
        return Set.copyOf(owed);
    }

    void awaitAllHandled() {
        await().atMost(ofSeconds(40)).untilAsserted(() -> assertThat(owed).isEmpty());
        assertThat(early).as("the messages that came early").isEmpty();
    }

    /** After {@link #sendEverything}. */
    void awaitNothingLostOrStuck() {
        awaitAllHandled();
        for (int region = 0; region < 4; region++) {
            String key = "region-" + region;
            assertThat(booked.stream().filter(job -> job.region().equals(key)).map(Job::id))
                    .containsExactlyElementsOf(IntStream.iterate(region, i -> i < BURST, i -> i + 4)
                            .mapToObj(i -> "entry-" + i)
                            .toList());
        }
        awaitDepth("billing.dlq", FEW);
        awaitDepth("mail.dlq", FEW);
    }

    void awaitDepth(String queue, int depth) {
        await().atMost(ofSeconds(30)).untilAsserted(() -> {
            try (Connection connection = node.connect(host)) {
                Channel channel = connection.createChannel();
                assertThat(channel.messageCount(queue)).as(queue).isEqualTo(depth);
            }
        });
    }

    @Override
    public void close() {
        client.close();
        worker.close();
    }
}
