package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.wire.DelayNames;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** The virtual host's queues, as the API lists them, with what they hold. */
record FoundQueues(Map<String, JsonNode> listed, Map<String, JsonNode> listedBefore) {
    /** A quorum queue brings its counts up to date every five seconds. */
    static final Duration NEXT_COUNT = Duration.ofMillis(5_500);

    /** A message that is merely passing through looks held for a moment, so what looks held is counted twice. */
    static FoundQueues read(ManagementReader reader, Set<String> names) throws IOException, InterruptedException {
        Map<String, JsonNode> first = reader.named("queues", names, other -> true);
        if (first.keySet().stream()
                .filter(name -> names.contains(name) || DelayNames.isPart(name))
                .allMatch(name -> awaitingTarget(at(first, name)) <= 0)) {
            return new FoundQueues(first, first);
        }
        Thread.sleep(NEXT_COUNT.toMillis());
        return new FoundQueues(reader.named("queues", names, other -> true), first);
    }

    JsonNode arguments(String queue) {
        return at(listed, queue).path("arguments");
    }

    long messages(String queue) {
        return at(listed, queue).path("messages").asLong();
    }

    /** How many messages the queue keeps because nothing takes them. A queue that is catching up has none. */
    long held(String queue) {
        long before = awaitingTarget(at(listedBefore, queue));
        long now = awaitingTarget(at(listed, queue));
        return before > 0 && now >= before ? now : 0;
    }

    /** Only the total counts the messages that at-least-once dead-lettering has yet to pass on. */
    private static long awaitingTarget(JsonNode queue) {
        return queue.path("messages").asLong()
                - queue.path("messages_ready").asLong()
                - queue.path("messages_unacknowledged").asLong();
    }

    private static JsonNode at(Map<String, JsonNode> queues, String name) {
        return queues.getOrDefault(name, MissingNode.getInstance());
    }
}
