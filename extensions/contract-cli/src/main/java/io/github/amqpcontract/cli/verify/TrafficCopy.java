package io.github.amqpcontract.cli.verify;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Copies live messages into temporary queues, one for each subject, and tallies them. Used by one thread. */
public final class TrafficCopy implements AutoCloseable {
    private static final String QUEUE_PREFIX = "amqp-contract.verify.";
    private static final int MAX_MESSAGES = 10_000;
    private static final long MAX_BYTES_IN_ALL = 64L << 20;
    private static final int PREFETCH = 20;

    private interface ChannelCall {
        void on(Channel channel) throws IOException;
    }

    private final Connections connections;
    private final PlainChannel consuming;
    private final String prefix = QUEUE_PREFIX + UUID.randomUUID() + ".";
    private final List<String> queues = new ArrayList<>();
    private final CompletableFuture<String> lost = new CompletableFuture<>();

    /** Takes over the channel, which keeps the connection open. */
    public TrafficCopy(Connections connections, PlainChannel consuming) {
        this.connections = connections;
        this.consuming = consuming;
    }

    /** Binds whatever the contract has. */
    public void bindAll(List<TrafficTally> tallies) throws IOException {
        for (TrafficTally tally : tallies) {
            copy(tally, BindingChoice.all(tally.subject()), tallies.size());
        }
    }

    /** Binds what these bindings of the broker's let through already. Another run's do not count, since they will go. */
    public void bindWithin(List<TrafficTally> tallies, List<Binding> onBroker) throws IOException {
        Set<String> bound = onBroker.stream()
                .flatMap(binding -> binding.toQueue().stream())
                .map(Queue::name)
                .collect(Collectors.toSet());
        // What reaches the exchange before a queue's partitions always reaches one of them.
        Predicate<Exchange> feedsPartitions = exchange -> exchange.name().endsWith(".partitions")
                && bound.contains(Partitions.queueName(
                        exchange.name().substring(0, exchange.name().lastIndexOf('.')), 0));
        Map<String, List<Binding>> byExchange = onBroker.stream()
                .filter(binding -> binding.toQueue()
                                .filter(queue -> !queue.name().startsWith(QUEUE_PREFIX))
                                .isPresent()
                        || binding.toExchange().filter(feedsPartitions).isPresent())
                .collect(Collectors.groupingBy(binding -> binding.exchange().name()));
        for (TrafficTally tally : tallies) {
            List<Binding> near = tally.subject().bindings().stream()
                    .map(binding -> binding.exchange().name())
                    .distinct()
                    .flatMap(exchange -> byExchange.getOrDefault(exchange, List.of()).stream())
                    .toList();
            copy(tally, BindingChoice.within(tally.subject(), near), tallies.size());
        }
    }

    private void copy(TrafficTally tally, BindingChoice choice, int subjects) throws IOException {
        tally.gap(choice.gap());
        if (choice.bindings().isEmpty()) {
            return;
        }
        String queue = prefix + queues.size();
        Map<String, Object> bounded = Map.of(
                Arguments.QUEUE_TYPE,
                QueueTypes.CLASSIC,
                Arguments.MAX_LENGTH,
                MAX_MESSAGES,
                Arguments.MAX_LENGTH_BYTES,
                Math.max(1L << 20, MAX_BYTES_IN_ALL / subjects),
                Arguments.OVERFLOW,
                Arguments.DROP_HEAD,
                // There is no such exchange. It keeps a policy's from getting the copies that are dropped.
                Arguments.DEAD_LETTER_EXCHANGE,
                queue);
        Optional<String> refused = refusal(channel -> channel.queueDeclare(queue, false, true, true, bounded));
        if (refused.isPresent()) {
            throw new IOException("The broker refused a temporary queue: " + refused.get()
                    + ". The user needs configure, write and read on " + QUEUE_PREFIX + "*.");
        }
        queues.add(queue);
        Channel channel = consuming.channel();
        channel.basicQos(PREFETCH);
        channel.basicConsume(
                queue,
                false,
                (tag, copy) -> {
                    tally.add(PlainChannel.encoded(
                            new GetResponse(copy.getEnvelope(), copy.getProperties(), copy.getBody(), 0)));
                    channel.basicAck(copy.getEnvelope().getDeliveryTag(), false);
                },
                tag -> lost.complete("its temporary queue was deleted"),
                (tag, signal) -> lost.complete(String.valueOf(signal.getMessage())));
        for (Binding binding : choice.bindings()) {
            refusal(other -> other.queueBind(queue, binding.exchange().name(), binding.key(), binding.arguments()))
                    .ifPresentOrElse(why -> tally.gap("the broker refused the binding (" + why + ")"), tally::observe);
        }
    }

    /** A refusal closes its channel, so each call has one of its own. */
    private Optional<String> refusal(ChannelCall call) throws IOException {
        try (PlainChannel opened = PlainChannel.open(connections).getOrThrow()) {
            call.on(opened.channel());
            return Optional.empty();
        } catch (IOException failure) {
            if (failure.getCause() instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close) {
                return Optional.of(close.getReplyText());
            }
            throw failure;
        }
    }

    /** Goes on copying for this long, or until the thread is interrupted. */
    public void await(Duration time) throws IOException {
        try {
            throw new IOException("The copying stopped early: " + lost.get(time.toSeconds(), TimeUnit.SECONDS));
        } catch (TimeoutException | InterruptedException over) {
            // An interrupt asks for the report of what was seen so far.
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        try (consuming) {
            for (String queue : queues) {
                if (consuming.channel().isOpen()) {
                    consuming.channel().queueDelete(queue);
                }
            }
        }
    }
}
