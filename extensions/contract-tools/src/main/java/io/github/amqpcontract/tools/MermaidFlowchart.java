package io.github.amqpcontract.tools;

import static io.github.amqpcontract.tools.MermaidText.label;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.Replacement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a topology as Mermaid. Used once. */
final class MermaidFlowchart {
    private final Topology topology;
    private final MermaidText chart = new MermaidText();

    MermaidFlowchart(Topology topology) {
        this.topology = topology;
    }

    String draw() {
        List<Queue> queues = topology.contractQueues();
        Set<String> dead = queues.stream()
                .flatMap(queue -> topology.deadLetterQueues(queue).stream())
                .map(Queue::name)
                .collect(Collectors.toSet());

        for (Exchange exchange : topology.contractExchanges()) {
            chart.add(id(exchange) + "{{"
                    + label(exchange.name(), (exchange.isExisting() ? "existing " : "") + exchange.type() + " exchange")
                    + "}}");
        }
        for (Queue queue : queues) {
            chart.add(id(queue) + "[(" + label(queue.name(), kind(queue)) + ")]"
                    + (dead.contains(queue.name()) ? ":::dead" : ""));
        }
        topology.routes().forEach(this::route);
        for (Exchange exchange : topology.contractExchanges()) {
            if (exchange.arguments().get(Arguments.ALTERNATE_EXCHANGE) instanceof String alternate) {
                chart.edge(id(exchange), "-.->", "unrouted", exchangeNamed(alternate));
            }
        }
        topology.contractBindings().forEach(this::binding);
        queues.forEach(this::failures);
        for (Replacement replacement : Replacement.in(topology)) {
            Queue old = replacement.old();
            chart.add(id(old) + "[(" + label(old.name(), kind(old)) + ")]");
            chart.edge(id(old), "-.->", "replaced by", id(replacement.queue()));
        }
        chart.add("classDef dead stroke:#c0392b,stroke-width:2px");
        return chart.flowchart();
    }

    private static String kind(Queue queue) {
        if (queue.isPerInstance()) {
            return "queue for each worker";
        }
        int partitions = queue.partitions().size();
        return (queue.isExisting() ? "existing " : "") + queue.type() + " queue"
                + (partitions == 0 ? "" : " in " + partitions + " partitions");
    }

    private void route(Route<?> route) {
        String id = chart.id("route", String.valueOf(topology.routes().indexOf(route)));
        String type = route.schema().type().getSimpleName();
        for (Rpc<?, ?, ?> rpc : topology.rpcs()) {
            if (rpc.requests().equals(route)) {
                chart.add(id + "([" + label(type, "RPC") + "])");
                chart.edge(
                        id,
                        "<-->",
                        "replies " + rpc.reply().type().getSimpleName(),
                        id(rpc.requests().queue()));
                return;
            }
        }
        String kind = (route.longestDelay().isPresent() ? "delayable " : "")
                + (route instanceof Event<?> ? "event" : "command")
                + route.partitionKey().map(key -> " by " + key).orElse("");
        chart.add(id + "([" + label(type, kind) + "])");
        if (route instanceof Source<?> command && route.exchange().name().isEmpty()) {
            chart.edge(id, "-->", "", id(command.queue()));
        } else {
            chart.edge(id, "-->", route.routingKey(), id(route.exchange()));
        }
    }

    private void binding(Binding binding) {
        String to = binding.toQueue()
                .map(this::id)
                .or(() -> binding.toExchange().map(this::id))
                .orElseThrow();
        String arguments =
                binding.arguments().entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
        chart.edge(id(binding.exchange()), "-->", (binding.key() + " " + arguments).strip(), to);
    }

    private void failures(Queue queue) {
        Retry retry = queue.retry();
        if (retry.maxRetries() > 0) {
            String wait = chart.id("wait", queue.name());
            String count = retry.maxRetries() + (retry.maxRetries() == 1 ? " retry" : " retries");
            chart.add(wait + "[" + label(count, delays(retry)) + "]");
            chart.edge(id(queue), "<-.->", "", wait);
        }
        queue.deadLetterExchange()
                .ifPresent(exchange -> chart.edge(
                        id(queue),
                        "-.->",
                        "dead letters"
                                + queue.deadLetterKey().map(key -> " as " + key).orElse(""),
                        exchangeNamed(exchange.name())));
        if (queue.dropsPoison()) {
            String dropped = chart.id("dropped", queue.name());
            chart.add(dropped + "[" + label("dropped") + "]:::dead");
            chart.edge(id(queue), "-.->", "failures", dropped);
        }
    }

    private static String delays(Retry retry) {
        Duration first = retry.delayAfter(1);
        Duration last = retry.delayAfter(retry.maxRetries());
        if (last.isZero()) {
            return "at once";
        }
        return "after " + spell(first) + (first.equals(last) ? "" : " to " + spell(last));
    }

    private static String spell(Duration delay) {
        return delay.toMillisPart() == 0 ? delay.toSeconds() + " s" : delay.toMillis() + " ms";
    }

    /** A raw argument may name an exchange that the contract does not declare, which then gets a node here. */
    private String exchangeNamed(String name) {
        boolean drawn = chart.has("exchange", name);
        String id = chart.id("exchange", name);
        if (!drawn) {
            chart.add(id + "{{" + (name.isEmpty() ? label("default exchange") : label(name, "exchange")) + "}}");
        }
        return id;
    }

    private String id(Exchange exchange) {
        return chart.id("exchange", exchange.name());
    }

    private String id(Queue queue) {
        return chart.id("queue", queue.name());
    }
}
