package io.github.amqpcontract.bench.sections;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.Rivals;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.client.Client;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Rounds that publish with delays of up to a day, and the same messages by hand, which show the broker's part. */
record DelayTrials(BenchEnvironment bench) {
    private static final Command<Order> ORDERS = OrderWorkload.QUORUM.orders().delayable(Duration.ofDays(1));
    private static final Contract CONTRACT = Contract.of(ORDERS);

    Rivals rivals() {
        return Rivals.ours(ours(DelayTrials::delayed))
                .and("No delay", ours(DelayTrials::message))
                .and("The same messages by hand", byHand(message -> message))
                .and("By hand, straight to a level's queue", byHand(DelayTrials::toItsLevel));
    }

    private static Outgoing<Order> message(int number) {
        return ORDERS.message(OrderWorkload.QUORUM.order(number));
    }

    private static Outgoing<Order> delayed(int number) {
        return message(number).delay(Duration.ofSeconds(3_600 + number % 72_000));
    }

    private static Encoded toItsLevel(Encoded message) {
        String queue = "shop.delay-level-" + message.headers().get("x-amqp-contract-delay-first") + "ms";
        return message.toBuilder().to("", queue).build();
    }

    private Trial<RoundSample> ours(IntFunction<Outgoing<Order>> message) {
        return messages -> {
            try (var declared = bench.declare(CONTRACT);
                    Client client =
                            Client.builder(CONTRACT).uri(bench.uri()).connect().getOrThrow()) {
                return bench.measure(
                        messages,
                        () -> IntStream.range(0, messages)
                                .mapToObj(number -> client.publishAsync(message.apply(number)))
                                .toList()
                                .forEach(confirm -> confirm.join().getOrThrow()));
            }
        };
    }

    /** The messages are encoded before the time begins. */
    private Trial<RoundSample> byHand(UnaryOperator<Encoded> address) {
        return messages -> {
            List<Encoded> all = IntStream.range(0, messages)
                    .mapToObj(number -> address.apply(delayed(number).encode().getOrThrow()))
                    .toList();
            try (var declared = bench.declare(CONTRACT);
                    Connection connection = bench.connectionFactory().newConnection()) {
                Channel channel = connection.createChannel();
                channel.confirmSelect();
                AtomicBoolean returned = new AtomicBoolean();
                channel.addReturnListener(message -> returned.set(true));
                return bench.measure(messages, () -> {
                    for (Encoded message : all) {
                        channel.basicPublish(
                                message.exchange(), message.routingKey(), true, properties(message), message.body());
                    }
                    if (!channel.waitForConfirms() || returned.get()) {
                        throw new IllegalStateException("A delayed message reached no queue.");
                    }
                });
            }
        };
    }

    private static AMQP.BasicProperties properties(Encoded message) {
        return new AMQP.BasicProperties.Builder()
                .contentType(message.contentType().orElseThrow())
                .deliveryMode(2)
                .messageId(message.messageId().orElseThrow())
                .headers(message.headers())
                .build();
    }
}
