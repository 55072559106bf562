package io.github.amqpcontract.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** The delay levels and headers here are those that release fe9a563 writes. */
@AmqpTest
class EarlierDelayLevelsTest {
    public record Remind(String who) {}

    private static final Exchange SHOP = Exchange.topic("shop");
    private static final Queue REMINDERS = Queue.classic("reminders").dropPoison();
    private static final Command<Remind> REMIND =
            Command.of(SHOP, "remind.{who}", REMINDERS, Remind.class).delayable(Duration.ofSeconds(1));
    private static final Command<Remind> OTHER = Command.of(SHOP, "other", REMINDERS, Remind.class);
    private static final Contract CONTRACT = Contract.of(REMIND, OTHER);

    @Test
    void whatWaitsInThemArrivesOnceAlsoWhileAnOlderProcessStillDeclaresThem(TestBroker broker) throws IOException {
        List<Delivery<Remind>> arrived = new CopyOnWriteArrayList<>();
        declareEarlierLevels(broker.channel());
        broker.declare(Contract.of(REMIND.bindings().get(0)));
        broker.publish(earlierMessage("before"));

        broker.start(Worker.builder(CONTRACT)
                .handle(OTHER, delivery -> Handler.reject("not mine"))
                .handle(REMIND, delivery -> {
                    arrived.add(delivery);
                    return Result.ok();
                }));
        Client client = broker.client(CONTRACT);
        declareEarlierLevels(broker.channel());
        broker.publish(earlierMessage("during"));
        client.publish(REMIND.message(new Remind("new")).delay(Duration.ofSeconds(1)))
                .getOrThrow();

        Awaitility.await().until(() -> arrived.size() >= 3);
        client.topology().delayQueues(REMIND).forEach(broker::awaitIdle);
        broker.awaitIdle(Queue.quorum("shop.delay-1000ms"));
        broker.awaitIdle(REMINDERS);
        assertThat(arrived)
                .extracting(Delivery::routingKey)
                .containsExactlyInAnyOrder("remind.before", "remind.during", "remind.new");
        assertThat(arrived).allSatisfy(delivery -> {
            assertThat(delivery.raw().exchange()).isEqualTo("shop");
            assertThat(delivery.headers()).isEmpty();
        });
    }

    private static Encoded earlierMessage(String who) {
        return Encoded.builder("shop.delay-1000ms", "remind." + who)
                .messageId(who)
                .contentType("application/json")
                .body(("{\"who\":\"" + who + "\"}").getBytes(UTF_8))
                .header("x-amqp-contract-delay-exchange", "shop")
                .header("x-amqp-contract-delay-due", System.currentTimeMillis() + 1_000)
                .header("x-amqp-contract-delay-1000ms", true)
                .build();
    }

    private static void declareEarlierLevels(Channel channel) throws IOException {
        channel.exchangeDeclare("shop", "topic", true);
        String below = "shop.delay-due";
        channel.exchangeDeclare(below, "fanout", true);
        channel.exchangeBind("shop", below, "");
        channel.queueDeclare(
                "shop.delay-discard",
                true,
                false,
                false,
                Map.of("x-queue-type", "quorum", "x-max-length", 0L, "x-overflow", "drop-head"));
        channel.queueBind("shop.delay-discard", below, "");
        for (long millis = 250; millis <= 1_000; millis *= 2) {
            String level = "shop.delay-" + millis + "ms";
            channel.exchangeDeclare(level, "headers", true, false, Map.of("alternate-exchange", below));
            channel.queueDeclare(
                    level,
                    true,
                    false,
                    false,
                    Map.ofEntries(
                            Map.entry("x-queue-type", "quorum"),
                            Map.entry("x-message-ttl", millis),
                            Map.entry("x-dead-letter-exchange", below),
                            Map.entry("x-dead-letter-strategy", "at-least-once"),
                            Map.entry("x-overflow", "reject-publish"),
                            Map.entry("x-delivery-limit", (long) Integer.MAX_VALUE)));
            channel.queueBind(
                    level, level, "", Map.of("x-match", "all-with-x", "x-amqp-contract-delay-" + millis + "ms", true));
            below = level;
        }
    }
}
