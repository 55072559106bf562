package io.github.amqpcontract.soak.jobs;

import static java.util.concurrent.TimeUnit.MINUTES;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.soak.child.JournalWriter;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;

/** Copies dead-letter queues into a journal with plain amqp-client, taking the library's word for nothing. */
final class DeadLetterReader {
    private DeadLetterReader() {}

    static void copy(SoakEnvironment environment, List<String> queues, JournalWriter journal) throws Exception {
        try (var connection = environment.connectDirectly()) {
            Channel channel = connection.createChannel();
            for (String queue : queues) {
                var remaining = new CountDownLatch(Math.toIntExact(channel.messageCount(queue)));
                channel.basicConsume(
                        queue,
                        true,
                        (tag, letter) -> {
                            AMQP.BasicProperties properties = letter.getProperties();
                            journal.write("dead " + properties.getMessageId() + " " + kind(properties));
                            remaining.countDown();
                        },
                        tag -> {});
                if (!remaining.await(2, MINUTES)) {
                    throw new IllegalStateException(remaining.getCount() + " letters did not come out of " + queue);
                }
            }
        }
    }

    private static String kind(AMQP.BasicProperties properties) {
        Map<String, Object> headers = Objects.requireNonNullElse(properties.getHeaders(), Map.of());
        if (headers.get("x-death") instanceof List<?> deaths && deaths.get(0) instanceof Map<?, ?> latest) {
            return "broker:" + latest.get("reason");
        }
        boolean hasReason = !Objects.toString(headers.get("x-last-error"), "").isBlank();
        return hasReason ? String.valueOf(headers.get("x-failure-kind")) : "-";
    }
}
