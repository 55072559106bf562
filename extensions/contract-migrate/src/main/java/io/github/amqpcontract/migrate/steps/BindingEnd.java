package io.github.amqpcontract.migrate.steps;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.topology.ArgumentTables;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.Partitions;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The queue or exchange that a binding leads to. */
record BindingEnd(boolean isQueue, String name) {
    /** The queue itself, or the exchange in front of its partitions. */
    static BindingEnd of(Queue queue) {
        return of(BindingEntry.of(Partitions.redirected(Binding.of(Exchange.fanout("any"), queue, ""))));
    }

    static BindingEnd of(BindingEntry binding) {
        return new BindingEnd(binding.toQueue(), binding.destination());
    }

    boolean isEndOf(BrokerBinding binding) {
        return binding.toQueue() == isQueue && binding.destination().equals(name);
    }

    /** Binds this as that binding's own end is bound. */
    void bindLike(Channel channel, BindingEntry binding) throws IOException {
        bind(channel, binding.exchange(), binding.key(), arguments(binding));
    }

    void bind(Channel channel, String exchange, String key, Map<String, Object> arguments) throws IOException {
        if (isQueue) {
            channel.queueBind(name, exchange, key, arguments);
        } else {
            channel.exchangeBind(name, exchange, key, arguments);
        }
    }

    void unbind(Channel channel, String exchange, String key, Map<String, Object> arguments) throws IOException {
        if (isQueue) {
            channel.queueUnbind(name, exchange, key, arguments);
        } else {
            channel.exchangeUnbind(name, exchange, key, arguments);
        }
    }

    static Map<String, Object> arguments(BindingEntry binding) {
        Map<String, Object> arguments = new HashMap<>();
        binding.arguments().forEach((name, value) -> arguments.put(name, ArgumentTables.value(value)));
        return arguments;
    }
}
