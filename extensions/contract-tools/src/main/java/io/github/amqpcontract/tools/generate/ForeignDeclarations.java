package io.github.amqpcontract.tools.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.types.JavaNames;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Adds the exchanges, queues and bindings of another tool's document to a plan, with safe defaults for what it leaves out. */
final class ForeignDeclarations {
    /** The TypeScript library gives a queue's bindings only in these words. */
    private static final Pattern BOUND = Pattern.compile("bound to exchange '([^']*)'(?: with routing key '([^']*)')?");

    private final ContractPlan plan;
    private final Remarks remarks;
    private final String defaultName;
    private final Map<String, DocumentNode> queuePlaces = new HashMap<>();
    private final Set<String> described = new HashSet<>();

    /** The default name is that of the exchange for channels that name none, and starts that of such queues. */
    ForeignDeclarations(ContractPlan plan, Remarks remarks, String defaultName) {
        this.plan = plan;
        this.remarks = remarks;
        this.defaultName = defaultName;
    }

    void add(DocumentChannel channel) {
        if (!channel.isQueue() && channel.exchange().child("name").exists()) {
            exchange(channel);
        }
        String description = channel.node().child("description").prose().orElse("");
        plan.typeScript |= description.startsWith("AMQP Queue: ") || description.startsWith("AMQP Exchange: ");
        if (channel.queueName().isPresent() && !channel.isExclusive()) {
            String queue = queue(channel.queueName().get(), channel);
            if (description.startsWith("AMQP Queue: ")) {
                BOUND.matcher(description)
                        .results()
                        .forEach(bound ->
                                bind(bound.group(1), "queue", queue, Objects.toString(bound.group(2), ""), Map.of()));
            }
        }
        for (DocumentNode onward :
                channel.node().at("x-amqp-exchange-bindings", "forwardsTo").children()) {
            bind(
                    exchange(channel),
                    "exchange",
                    onward.child("destination").text().orElse(""),
                    onward.child("routingKey").text().orElse(""),
                    DeclarationSettings.table(onward.at("arguments")));
        }
    }

    private void bind(
            String exchange, String destinationType, String destination, String key, Map<String, JsonNode> arguments) {
        plan.bindings.add(new BindingEntry(exchange, destinationType, destination, key, arguments));
        plan.requireRoomFor(plan.bindings.size());
    }

    /** The name of the channel's exchange, which is then in the plan. */
    @CanIgnoreReturnValue
    String exchange(DocumentChannel channel) {
        DocumentNode settings = channel.exchange();
        Optional<String> given = settings.child("name").text();
        String name = given.orElse(defaultName);
        if (given.isEmpty()) {
            remarks.note(
                    channel.node(),
                    "It names no exchange, so it uses \"" + name + "\". Name yours under bindings.amqp.exchange.");
        }
        Optional<String> type =
                settings.child("type").text().or(() -> settings.child("x-type").text());
        if (ContractPlan.builtIn(name).isPresent() || (plan.exchanges.containsKey(name) && type.isEmpty())) {
            return name;
        }
        Exchange exchange = DeclarationSettings.exchange(name, type.orElse(ExchangeTypes.TOPIC), settings);
        Exchange earlier = plan.exchanges.get(name);
        if (type.isEmpty() && given.isPresent()) {
            remarks.note(settings, "It has no type, so it is a topic exchange unless another channel says otherwise.");
        }
        if (type.isEmpty() || described.add("exchange " + name)) {
            plan.exchanges.put(
                    name, plan.leavesDeclaringToOthers() && given.isPresent() ? exchange.existing() : exchange);
        } else if (earlier != null && !earlier.type().equals(exchange.type())) {
            remarks.inexpressible(
                    settings,
                    "gives the exchange another type than an earlier channel does.",
                    "the earlier one counts");
        }
        return name;
    }

    /** The name of the queue from which the operation receives, which is then in the plan. */
    String queueFor(DocumentOperation operation) {
        DocumentChannel channel = operation.channel();
        Optional<String> given = channel.queueName();
        String name = given.orElse(
                defaultName + "." + JavaNames.dashed(operation.wording().name()));
        if (given.isEmpty()) {
            remarks.note(
                    operation.node(),
                    "It names no queue, so it receives from \"" + name
                            + "\". Name yours under the channel's bindings.amqp.queue.");
        }
        if (channel.isExclusive()) {
            remarks.note(
                    operation.node(),
                    "Its queue is exclusive, so each worker has its own. A message that fails there is discarded.");
            plan.queues.putIfAbsent(name, Queue.perInstance(name));
        }
        return queue(name, channel);
    }

    private String queue(String name, DocumentChannel channel) {
        if (plan.queues.containsKey(name)) {
            return name;
        }
        DocumentNode settings = channel.queue();
        boolean existing = plan.leavesDeclaringToOthers() && channel.queueName().isPresent();
        Optional<String> given = settings.child("type")
                .text()
                .or(() -> settings.at("arguments", Arguments.QUEUE_TYPE).text());
        boolean needsClassic = !settings.child("durable").json().asBoolean(true)
                || settings.child("autoDelete").json().asBoolean()
                || settings.child("maxPriority").exists()
                || settings.at("arguments", Arguments.MAX_PRIORITY).exists();
        String type = given.orElse(needsClassic ? QueueTypes.CLASSIC : QueueTypes.QUORUM);
        if (given.isEmpty() && !existing && channel.queueName().isPresent()) {
            remarks.note(
                    channel.node(),
                    "It does not give the type of \"" + name + "\", so that is a " + type
                            + " queue. If the broker has the queue already, use the option existing.");
        }
        Queue queue = DeclarationSettings.queue(name, type, settings).retry(DeclarationSettings.retry(channel.node()));
        queue = settings.child("maxPriority").exists()
                ? queue.maxPriority(settings.child("maxPriority").json().asInt())
                : queue;
        plan.queues.put(name, existing ? queue.existing() : queue);
        queuePlaces.put(name, channel.node());
        plan.requireRoomFor(plan.queues.size());
        return name;
    }

    /** Gives each of these queues a place for failed messages, once all exchanges are known. */
    void settleFailures(Set<String> consumed) {
        plan.queues.replaceAll((name, queue) -> {
            if (queue.deadLetterExchange().isPresent() || queue.isPerInstance() || !consumed.contains(name)) {
                return DeclarationSettings.withDeadLetterExchange(queue, plan);
            }
            DocumentNode place = Objects.requireNonNull(queuePlaces.get(name));
            if (plan.typeScript && !queue.isExisting()) {
                // One more argument, and the broker would refuse whichever side started second.
                remarks.note(
                        place,
                        "The TypeScript library declares \"" + name
                                + "\" with no dead-letter exchange, so a message that fails is discarded. Add one on both sides.");
                return queue.dropPoison();
            }
            remarks.note(
                    place,
                    "It does not say what becomes of a message that fails on \"" + name + "\", so that goes to \""
                            + name + ".dlq\".");
            return queue.deadLetterQueue();
        });
    }
}
