package io.github.amqpcontract.check;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The declarations that older brokers accept and RabbitMQ 4.3 refuses, according to its source and release notes. */
final class VersionWarnings {
    private static final int MAX_HASH_WILDCARDS = 2;

    private VersionWarnings() {}

    static Stream<Problem> of(ContractParts parts) {
        return Stream.concat(
                parts.findings(parts.queues(), VersionWarnings::queue),
                parts.findings(parts.bindings(), VersionWarnings::binding));
    }

    private static Collection<String> queue(Queue queue) {
        Map<String, Object> arguments = queue.arguments();
        List<String> warnings = new ArrayList<>();
        if (!queue.isDurable() && !queue.isPerInstance()) {
            warnings.add("is transient, which RabbitMQ 4.3 refuses by default. Remove durable(false); autoDelete() or"
                    + " expires() makes a durable queue temporary.");
        }
        if (arguments.containsKey("x-consumer-timeout") && !QueueTypes.isQuorum(queue)) {
            warnings.add("has x-consumer-timeout, which RabbitMQ 4.3 takes only on a quorum queue. Remove it, and use"
                    + " the worker's handlerTimeout.");
        }
        if (arguments.containsKey("x-queue-mode")) {
            warnings.add("has x-queue-mode, which RabbitMQ 4.3 no longer supports. Remove it.");
        }
        if (Long.valueOf(1).equals(arguments.get("x-queue-version"))) {
            warnings.add("has x-queue-version 1, which RabbitMQ 4.3 refuses. Remove it.");
        }
        if (arguments.containsKey("x-queue-master-locator")) {
            warnings.add(
                    "has x-queue-master-locator, which RabbitMQ 4.3 refuses by default. Use x-queue-leader-locator.");
        }
        return warnings.stream().map(warning -> queue + " " + warning).toList();
    }

    private static Collection<String> binding(Binding binding) {
        int hashes = Collections.frequency(Topics.words(binding.key()), "#");
        return hashes <= MAX_HASH_WILDCARDS
                ? List.of()
                : List.of("binding key \"" + binding.key() + "\" has " + hashes
                        + " # wildcards, and RabbitMQ 4.3.5 refuses more than two. Simplify the pattern.");
    }
}
