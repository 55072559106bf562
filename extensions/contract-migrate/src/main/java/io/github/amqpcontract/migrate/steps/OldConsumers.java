package io.github.amqpcontract.migrate.steps;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.topology.QueueLoad;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Who consumes the old queue, as the management API tells it.
 *
 * @param strangers the connections of the consumers that do not know the new queue
 * @param areAllListed false while the broker has consumers that the API does not list, which it does within some seconds
 */
record OldConsumers(Set<String> strangers, boolean areAllListed) {
    static OldConsumers read(MigrationSession session, Replacement replacement, List<Queue> queues)
            throws IOException, InterruptedException {
        Set<String> strangers = new TreeSet<>();
        boolean allListed = true;
        for (Queue queue : queues) {
            long consumers = QueueLoad.of(session.calls, List.of(queue)).consumers();
            if (consumers == 0) {
                continue;
            }
            JsonNode listed = session.management.details("queues", queue.name()).path("consumer_details");
            allListed &= listed.size() >= consumers;
            for (JsonNode consumer : listed) {
                String knows =
                        consumer.path("arguments").path(Replacement.REPLACED_BY).asText();
                if (!knows.equals(replacement.queue().name())) {
                    strangers.add(consumer.path("channel_details")
                            .path("connection_name")
                            .asText(consumer.path("consumer_tag").asText()));
                }
            }
        }
        return new OldConsumers(strangers, allListed);
    }
}
