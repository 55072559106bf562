package io.github.amqpcontract.testkit;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.topology.DeliveryLimits;
import java.io.IOException;
import java.util.List;
import java.util.Map;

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
                declareAccepted(channel, topology, queue);
            }
        }
        for (Binding binding : topology.bindings()) {
            declare(channel, binding);
        }
    }

    static void declare(Channel channel, Queue queue) throws IOException {
        declare(channel, queue, DeliveryLimits.safeArguments(queue, version(channel)));
    }

    /** A refusal closes its channel, so each form that is not the last gets one of its own. */
    private static void declareAccepted(Channel channel, Topology topology, Queue queue) throws IOException {
        List<Map<String, Object>> forms = DeliveryLimits.forms(topology, queue, version(channel));
        for (Map<String, Object> arguments : forms.subList(0, forms.size() - 1)) {
            Channel trial = channel.getConnection().createChannel();
            try {
                declare(trial, queue, arguments);
                return;
            } catch (IOException refused) {
                if (FailureCauses.channelClose(refused)
                        .filter(DeliveryLimits::isAboutTheLimit)
                        .isEmpty()) {
                    throw refused;
                }
            } finally {
                OpenConnection.close(trial);
            }
        }
        declare(channel, queue, forms.get(forms.size() - 1));
    }

    private static void declare(Channel channel, Queue queue, Map<String, Object> arguments) throws IOException {
        channel.queueDeclare(queue.name(), queue.isDurable(), false, queue.isAutoDelete(), arguments);
    }

    private static String version(Channel channel) {
        return String.valueOf(channel.getConnection().getServerProperties().get("version"));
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
