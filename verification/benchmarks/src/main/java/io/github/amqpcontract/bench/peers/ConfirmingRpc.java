package io.github.amqpcontract.bench.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * RPC on plain amqp-client with the same frames as ours: a transient request that expires, confirms for the request
 * and the reply, and an ack only after the reply's confirm. Replies have a connection of their own, so that an alarm does not
 * stall the acks. It shows what those cost the broker.
 */
final class ConfirmingRpc implements AutoCloseable {
    private static final String REPLY_TO = "amq.rabbitmq.reply-to";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String queue;
    private final Duration timeout;
    private final Connection serving;
    private final Connection replying;
    private final Connection calling;
    private final Channel requests;
    private final Map<String, CompletableFuture<byte[]>> waiting = new ConcurrentHashMap<>();

    ConfirmingRpc(
            BenchEnvironment bench,
            String queue,
            int prefetch,
            Duration timeout,
            Function<Order, RpcPeer.Price> handler)
            throws IOException, TimeoutException {
        this.queue = queue;
        this.timeout = timeout;
        serving = bench.connectionFactory().newConnection();
        replying = bench.connectionFactory().newConnection();
        calling = bench.connectionFactory().newConnection();
        serve(serving.createChannel(), replying.createChannel(), prefetch, handler);
        requests = calling.createChannel();
        requests.confirmSelect();
        requests.basicConsume(
                REPLY_TO,
                true,
                (tag, reply) -> Objects.requireNonNull(
                                waiting.remove(reply.getProperties().getCorrelationId()))
                        .complete(reply.getBody()),
                tag -> {});
    }

    private void serve(Channel channel, Channel replies, int prefetch, Function<Order, RpcPeer.Price> handler)
            throws IOException {
        NavigableMap<Long, Long> tags = new ConcurrentSkipListMap<>();
        channel.basicQos(prefetch);
        replies.confirmSelect();
        replies.addConfirmListener(
                (sequence, multiple) -> {
                    for (long tag : PlainClientPeer.take(tags, sequence, multiple)) {
                        channel.basicAck(tag, false);
                    }
                },
                (sequence, multiple) -> {
                    throw new IOException("The broker nacked a reply.");
                });
        channel.basicConsume(
                queue,
                false,
                (tag, request) -> {
                    byte[] reply =
                            JSON.writeValueAsBytes(handler.apply(JSON.readValue(request.getBody(), Order.class)));
                    tags.put(
                            replies.getNextPublishSeqNo(), request.getEnvelope().getDeliveryTag());
                    replies.basicPublish(
                            "",
                            request.getProperties().getReplyTo(),
                            properties(request.getProperties().getCorrelationId())
                                    .build(),
                            reply);
                },
                tag -> {});
    }

    RpcPeer.Price call(Order order) {
        String id = UUID.randomUUID().toString();
        CompletableFuture<byte[]> reply = new CompletableFuture<>();
        waiting.put(id, reply);
        try {
            var properties = properties(id)
                    .replyTo(REPLY_TO)
                    .expiration(Long.toString(timeout.toMillis()))
                    .build();
            requests.basicPublish("", queue, true, properties, JSON.writeValueAsBytes(order));
            return JSON.readValue(reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS), RpcPeer.Price.class);
        } catch (IOException | InterruptedException | ExecutionException | TimeoutException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static AMQP.BasicProperties.Builder properties(String correlationId) {
        return new AMQP.BasicProperties.Builder()
                .contentType("application/json")
                .deliveryMode(1)
                .messageId(UUID.randomUUID().toString())
                .correlationId(correlationId);
    }

    @Override
    public void close() {
        calling.abort();
        replying.abort();
        serving.abort();
    }
}
