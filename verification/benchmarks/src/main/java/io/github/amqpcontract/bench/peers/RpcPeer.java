package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.springframework.amqp.core.MessageDeliveryMode;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.adapter.MessageListenerAdapter;
import org.springframework.amqp.rabbit.listener.adapter.ReplyingMessageListener;

/** An RPC over direct reply-to: a server with one handler thread, and a client that callers share. */
public final class RpcPeer implements AutoCloseable {
    public record Price(
            @PositiveOrZero int number, @Positive BigDecimal total) {}

    private static final Rpc<Order, Price, Void> QUOTE =
            Rpc.of(Queue.classic("quotes").dropPoison(), Order.class, Price.class);
    public static final Contract CONTRACT = Contract.of(QUOTE);

    private static final int PREFETCH = 250;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final AutoCloseable server;
    private final AutoCloseable client;
    private final Function<Order, Price> call;

    private RpcPeer(AutoCloseable server, AutoCloseable client, Function<Order, Price> call) {
        this.server = server;
        this.client = client;
        this.call = call;
    }

    /** The broker confirms each request and each reply. */
    public static RpcPeer ours(BenchEnvironment bench) {
        Worker server = Worker.builder(CONTRACT)
                .uri(bench.uri())
                .serve(
                        QUOTE,
                        request -> Result.ok(price(request.payload())),
                        options -> options.prefetch(PREFETCH).concurrency(1))
                .start()
                .getOrThrow();
        Client client = Client.builder(CONTRACT).uri(bench.uri()).connect().getOrThrow();
        return new RpcPeer(
                server, client, order -> client.call(QUOTE, order, TIMEOUT).getOrThrow());
    }

    public static RpcPeer confirming(BenchEnvironment bench) {
        try {
            var rpc = new ConfirmingRpc(bench, QUOTE.requests().queue().name(), PREFETCH, TIMEOUT, RpcPeer::price);
            return new RpcPeer(rpc, () -> {}, rpc::call);
        } catch (IOException | TimeoutException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** With no confirms, which is how {@code convertSendAndReceive} is used. Its requests are persistent by default. */
    public static RpcPeer spring(BenchEnvironment bench, MessageDeliveryMode mode) {
        String queue = QUOTE.requests().queue().name();
        var listener = new MessageListenerAdapter(new Pricing(), SpringAmqpPeer.JSON);
        AutoCloseable server = SpringAmqpPeer.DIRECT.listen(bench, queue, PREFETCH, listener);
        var connections = new CachingConnectionFactory(bench.connectionFactory());
        RabbitTemplate template = SpringAmqpPeer.template(connections);
        template.setReplyTimeout(TIMEOUT.toMillis());
        template.setBeforePublishPostProcessors(request -> {
            request.getMessageProperties().setDeliveryMode(mode);
            return request;
        });
        return new RpcPeer(
                server,
                () -> {
                    template.stop();
                    connections.destroy();
                },
                order -> (Price) Objects.requireNonNull(template.convertSendAndReceive("", queue, order), "no reply"));
    }

    /** Spring's adapter calls it by reflection. */
    public static final class Pricing implements ReplyingMessageListener<Order, Price> {
        @Override
        public Price handleMessage(Order order) {
            return price(order);
        }
    }

    /** Makes a call, and throws unless the reply is to that very request. */
    public void call(int number) {
        if (call.apply(Order.numbered(number, Order.THREE_LINES)).number() != number) {
            throw new IllegalStateException("Call " + number + " got another call's reply.");
        }
    }

    private static Price price(Order order) {
        return new Price(order.number(), order.total());
    }

    @Override
    public void close() throws Exception {
        try (server) {
            client.close();
        }
    }
}
