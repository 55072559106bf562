package io.github.amqpcontract.testkit;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.topology.DeliveryLimits;
import java.io.IOException;

/** Puts a topology on the broker without a client. */
final class DirectDeclarer {
    private DirectDeclarer() {}

    /** Declares all but what is {@code existing()}. */
    static void declare(Channel channel, Topology topology) throws IOException {
        for (Exchange exchange : topology.exchanges()) {
            if (!exchange.isExisting()) {
                declare(channel, exchange);
            }
        }
        for (Queue queue : topology.queues()) {
            if (!queue.isExisting()) {
                declare(channel, queue);
            }
        }
        for (Binding binding : topology.bindings()) {
            declare(channel, binding);
        }
    }

    static void declare(Channel channel, Queue queue) throws IOException {
        String version =
                String.valueOf(channel.getConnection().getServerProperties().get("version"));
        channel.queueDeclare(
                queue.name(),
                queue.isDurable(),
                false,
                queue.isAutoDelete(),
                DeliveryLimits.safeArguments(queue, version));
    }

    static void declare(Channel channel, Exchange exchange) throws IOException {
        channel.exchangeDeclare(
                exchange.name(),
                exchange.type(),
                exchange.isDurable(),
                exchange.isAutoDelete(),
                exchange.isInternal(),
                exchange.arguments());
    }

    private static void declare(Channel channel, Binding binding) throws IOException {
        String from = binding.exchange().name();
        if (binding.toQueue().isPresent()) {
            channel.queueBind(binding.toQueue().get().name(), from, binding.key(), binding.arguments());
        } else {
            channel.exchangeBind(binding.toExchange().orElseThrow().name(), from, binding.key(), binding.arguments());
        }
    }
}
