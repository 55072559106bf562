package io.github.amqpcontract.testkit;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One route's delayed messages on the broker. */
record WaitingMessages<T>(DirectConnection direct, Route<T> route, Duration timeout) {
    /** The earliest first. */
    List<Scheduled<T>> list() {
        Map<String, Scheduled<T>> byId = new LinkedHashMap<>();
        visit((channel, got, message) -> {
            Encoded plain = DelayHeaders.asIfUndelayed(message);
            Instant due = DelayHeaders.due(message).orElseThrow();
            // One that moves down a level while we look is seen twice.
            byId.put(
                    plain.messageId().orElse("") + due,
                    new Scheduled<>(route.schema().decode(plain).getOrThrow(), due, plain));
        });
        return byId.values().stream()
                .sorted(Comparator.comparing(Scheduled::due))
                .toList();
    }

    /** Sends them on past the levels, and says how many there were. One that no queue takes stays, and fails the test. */
    int makeDue() {
        AtomicInteger count = new AtomicInteger();
        visit((channel, got, message) -> {
            direct.publish(due(message), timeout);
            channel.basicAck(got.getEnvelope().getDeliveryTag(), false);
            count.incrementAndGet();
        });
        return count.get();
    }

    /** A delayed message as it goes on past the levels. */
    static Encoded due(Encoded waiting) {
        return undelivered(DelayHeaders.asIfUndelayed(waiting))
                .mandatory(!waiting.headers().containsKey(DelayHeaders.MAY_GO_UNROUTED))
                .build();
    }

    /** A message that was taken from a queue, without the signs of that. */
    static Encoded.Builder undelivered(Encoded taken) {
        return taken.toBuilder().removeHeader(Names.DELIVERY_COUNT).removeHeader(Names.ACQUIRED_COUNT);
    }

    private interface Visitor {
        void visit(Channel channel, GetResponse got, Encoded message) throws IOException;
    }

    /** From the top down, as messages move. What the visitor does not ack goes back. */
    private void visit(Visitor visitor) {
        DelayLevels levels =
                DelayLevels.of(route).orElseThrow(() -> new AssertionError(route + " is not delayable()."));
        List<Queue> queues = levels.waitingQueues();
        direct.run("read the delayed messages of " + route + " (declare its contract first)", open -> {
            for (int level = queues.size() - 1; level >= 0; level--) {
                String queue = queues.get(level).name();
                try (Channel channel = open.getConnection().createChannel()) {
                    for (GetResponse got; (got = channel.basicGet(queue, false)) != null; ) {
                        Encoded message = PlainChannel.encoded(got);
                        if (levels.carries(message)) {
                            visitor.visit(channel, got, message);
                        }
                    }
                    // A close would hand them back only after it has returned, and the next look could miss them.
                    channel.basicNack(0, true, true);
                    QueueCounts.await(channel, queue);
                }
            }
        });
    }
}
