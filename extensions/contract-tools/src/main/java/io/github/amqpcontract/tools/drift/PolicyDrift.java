package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.drift.QueueUse.Role;
import io.github.amqpcontract.wire.DelayNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the policies that undo something that the contract promises. A policy that does no such harm is left out. */
record PolicyDrift(
        Topology topology, List<QueueUse> uses, FoundQueues found, List<BrokerPolicy> policies, CurlCommands commands) {
    /** What a key of one of the applying policies does to a queue or an exchange, if that is harmful. */
    interface Harms {
        Optional<String> of(List<BrokerPolicy> applying, String key, JsonNode value);
    }

    /** {@code policy} is an index into those that apply. */
    private record Harm(int policy, String key, JsonNode value, String effect) {}

    static Optional<String> when(boolean harmful, String effect) {
        return harmful ? Optional.of(effect) : Optional.empty();
    }

    Stream<DriftFinding> ofExchanges() {
        Stream<Exchange> earlier = uses.stream()
                .filter(use -> DelayNames.isOfEarlierLayout(use.name()))
                .map(use -> use.is(Role.DISCARD) ? dueBefore(use.queue()) : Exchange.headers(use.name()));
        return Stream.concat(topology.exchanges().stream(), earlier)
                .filter(exchange -> !exchange.isExisting() && !exchange.name().isEmpty())
                .flatMap(exchange -> findings(
                        DriftFinding.EXCHANGE,
                        exchange.name(),
                        BrokerPolicy.applying(policies, exchange),
                        new ExchangeHarms(topology, exchange),
                        harmless -> commands.outrank(harmless, exchange))
                        .stream());
    }

    List<DriftFinding> of(QueueUse use) {
        Queue queue = use.queue();
        long waiting = found.messages(use.name())
                + uses.stream()
                        .filter(other -> other.feeds().contains(use.name()))
                        .mapToLong(other -> found.held(other.name()))
                        .sum();
        return findings(
                DriftFinding.QUEUE,
                use.name(),
                BrokerPolicy.applying(policies, queue),
                new QueueHarms(use, sources(use.name()), waiting),
                harmless -> commands.outrank(harmless, queue) + (use.is(Role.DISCARD) ? replacing(queue) : ""));
    }

    /** The levels go on taking this queue for full once it has refused them, until it is a new queue. It holds nothing. */
    private String replacing(Queue discard) {
        return " && " + commands.delete(discard) + " && " + commands.declare(discard) + " && "
                + commands.bind(Binding.of(dueBefore(discard), discard, ""));
    }

    private static Exchange dueBefore(Queue discard) {
        return Exchange.fanout(discard.name().replaceFirst("discard$", "due"));
    }

    /** The exchanges from which the contract's bindings lead to the queue. */
    private Set<String> sources(String queue) {
        Optional<Queue> given = topology.contractQueue(queue);
        return topology.sources().stream()
                .filter(source -> given.equals(Optional.of(source.queue())))
                .flatMap(source -> source.bindings().stream())
                .map(binding -> binding.exchange().name())
                .collect(Collectors.toSet());
    }

    /** Taking one key away can make another harmful, so it goes on until what is left does no harm. */
    private static List<DriftFinding> findings(
            String resource,
            String name,
            List<BrokerPolicy> applying,
            Harms judge,
            Function<BrokerPolicy, String> remedy) {
        List<BrokerPolicy> harmless = new ArrayList<>(applying);
        List<Harm> harms = new ArrayList<>();
        for (Optional<Harm> next = first(harmless, judge); next.isPresent(); next = first(harmless, judge)) {
            Harm harm = next.get();
            harms.add(harm);
            harmless.set(harm.policy, harmless.get(harm.policy).without(harm.key));
        }
        return harms.stream()
                .map(harm -> new DriftFinding(
                        "policy",
                        resource,
                        name,
                        "The " + applying.get(harm.policy).describe() + " sets " + harm.key + " to " + harm.value
                                + " on the " + resource + " \"" + name + "\". " + harm.effect,
                        remedy.apply(harmless.get(harm.policy))))
                .toList();
    }

    private static Optional<Harm> first(List<BrokerPolicy> applying, Harms judge) {
        for (int policy = 0; policy < applying.size(); policy++) {
            for (Map.Entry<String, JsonNode> entry :
                    applying.get(policy).definition().properties()) {
                Optional<String> effect = judge.of(applying, entry.getKey(), entry.getValue());
                if (effect.isPresent()) {
                    return Optional.of(new Harm(policy, entry.getKey(), entry.getValue(), effect.get()));
                }
            }
        }
        return Optional.empty();
    }
}
