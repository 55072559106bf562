package io.github.amqpcontract.worker.consume;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.handle.Thrown;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One worker's own copy of a per-instance queue. It is exclusive, so the broker deletes it with its connection. The queue's
 * channels use this one after the other, on borrowed threads, so its monitor is only for what they must see of each other.
 */
final class InstanceQueue {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Queue queue;
    private final List<Binding> bindings;
    private final Runnable onMissed;

    private volatile @Nullable Declared current;

    private record Declared(OpenConnection connection, String name) {}

    InstanceQueue(Queue queue, Topology topology, Runnable onMissed) {
        this.queue = queue;
        this.onMissed = onMissed;
        this.bindings = topology.contractBindings().stream()
                .filter(binding -> binding.toQueue().filter(queue::equals).isPresent())
                .toList();
    }

    /** Makes sure that it is there and bound, and gives its name. */
    synchronized String declare(OpenConnection connection) throws IOException {
        Declared before = current;
        if (before != null && before.connection == connection && exists(before)) {
            return before.name;
        }
        // The last one may live on for a while, locked by a connection that the broker has not yet found dead.
        Declared fresh = new Declared(connection, Names.instanceQueue(queue.name(), UUID.randomUUID()));
        Channel channel = connection.openChannel();
        try {
            channel.queueDeclare(
                    fresh.name,
                    false,
                    true,
                    false,
                    BrokerQueues.declared(queue, false).arguments());
            for (Binding binding : bindings) {
                channel.queueBind(fresh.name, binding.exchange().name(), binding.key(), binding.arguments());
            }
        } catch (IOException refused) {
            delete(fresh);
            throw refused;
        } finally {
            OpenConnection.discard(channel);
        }
        current = fresh;
        if (before != null) {
            tellOfGap();
        }
        return fresh.name;
    }

    private static boolean exists(Declared declared) throws IOException {
        Channel channel = declared.connection.openChannel();
        try {
            channel.queueDeclarePassive(declared.name);
            return true;
        } catch (IOException missing) {
            return false;
        } finally {
            OpenConnection.discard(channel);
        }
    }

    private void tellOfGap() {
        LOG.warn("This worker's {} is new, and has missed what was published while it was away", queue);
        try {
            onMissed.run();
        } catch (Throwable thrown) {
            LOG.warn("The onMissed listener of {} threw {}", queue, Text.printable(Thrown.describe(thrown)));
        }
    }

    /** A connection that is shared outlives the worker. */
    void delete() {
        Declared last = current;
        if (last != null) {
            delete(last);
        }
    }

    private void delete(Declared declared) {
        try {
            Channel channel = declared.connection.openChannel();
            try {
                channel.queueDelete(declared.name);
            } finally {
                OpenConnection.discard(channel);
            }
        } catch (IOException | RuntimeException gone) {
            LOG.debug("{} goes with its connection", queue, gone);
        }
    }
}
