package io.github.amqpcontract.tools;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.document.PrintableText;
import io.github.amqpcontract.wire.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a topology as Mermaid. Nodes get made-up ids, so a user's text appears only inside labels. Used once. */
final class MermaidFlowchart {
    /**
     * All that Mermaid could read as syntax, HTML or Markdown. It also takes any line with "direction" and a space for a
     * statement, quotes or not.
     */
    private static final Pattern SPECIAL = Pattern.compile(
            "^[^\\p{L}\\d]|(?<=^\\d{1,9})\\.|(?<=www)\\.|(?<=direction) |[^\\p{L}\\d .,/={}_-]|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])");

    private final Topology topology;
    private final Map<String, String> ids = new HashMap<>();
    private final List<String> lines = new ArrayList<>();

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
            lines.add(id(exchange) + "{{"
                    + label(exchange.name(), (exchange.isExisting() ? "existing " : "") + exchange.type() + " exchange")
                    + "}}");
        }
        for (Queue queue : queues) {
            lines.add(id(queue) + "[(" + label(queue.name(), kind(queue)) + ")]"
                    + (dead.contains(queue.name()) ? ":::dead" : ""));
        }
        topology.routes().forEach(this::route);
        for (Exchange exchange : topology.contractExchanges()) {
            if (exchange.arguments().get(Arguments.ALTERNATE_EXCHANGE) instanceof String alternate) {
                edge(id(exchange), "-.->", "unrouted", exchangeNamed(alternate));
            }
        }
        topology.contractBindings().forEach(this::binding);
        queues.forEach(this::failures);
        lines.add("classDef dead stroke:#c0392b,stroke-width:2px");
        return lines.stream().collect(Collectors.joining("\n  ", "flowchart LR\n  ", "\n"));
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
        String id = id("route", String.valueOf(topology.routes().indexOf(route)));
        String type = route.schema().type().getSimpleName();
        for (Rpc<?, ?, ?> rpc : topology.rpcs()) {
            if (rpc.requests().equals(route)) {
                lines.add(id + "([" + label(type, "RPC") + "])");
                edge(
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
        lines.add(id + "([" + label(type, kind) + "])");
        if (route instanceof Source<?> command && route.exchange().name().isEmpty()) {
            edge(id, "-->", "", id(command.queue()));
        } else {
            edge(id, "-->", route.routingKey(), id(route.exchange()));
        }
    }

    private void binding(Binding binding) {
        String to = binding.toQueue()
                .map(this::id)
                .or(() -> binding.toExchange().map(this::id))
                .orElseThrow();
        String arguments =
                binding.arguments().entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
        edge(id(binding.exchange()), "-->", (binding.key() + " " + arguments).strip(), to);
    }

    private void failures(Queue queue) {
        Retry retry = queue.retry();
        if (retry.maxRetries() > 0) {
            String wait = id("wait", queue.name());
            String count = retry.maxRetries() + (retry.maxRetries() == 1 ? " retry" : " retries");
            lines.add(wait + "[" + label(count, delays(retry)) + "]");
            edge(id(queue), "<-.->", "", wait);
        }
        queue.deadLetterExchange()
                .ifPresent(exchange -> edge(
                        id(queue),
                        "-.->",
                        "dead letters"
                                + queue.deadLetterKey().map(key -> " as " + key).orElse(""),
                        exchangeNamed(exchange.name())));
        if (queue.dropsPoison()) {
            String dropped = id("dropped", queue.name());
            lines.add(dropped + "[" + label("dropped") + "]:::dead");
            edge(id(queue), "-.->", "failures", dropped);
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

    private void edge(String from, String arrow, String text, String to) {
        lines.add(from + " " + arrow + (text.isBlank() ? "" : "|" + label(text) + "|") + " " + to);
    }

    /** A raw argument may name an exchange that the contract does not declare, which then gets a node here. */
    private String exchangeNamed(String name) {
        boolean drawn = ids.containsKey("exchange " + name);
        String id = id("exchange", name);
        if (!drawn) {
            lines.add(id + "{{" + (name.isEmpty() ? label("default exchange") : label(name, "exchange")) + "}}");
        }
        return id;
    }

    private String id(Exchange exchange) {
        return id("exchange", exchange.name());
    }

    private String id(Queue queue) {
        return id("queue", queue.name());
    }

    private String id(String kind, String name) {
        return ids.computeIfAbsent(kind + " " + name, unused -> kind + (ids.size() + 1));
    }

    private static String label(String... rows) {
        return Stream.of(rows)
                .map(row -> SPECIAL.matcher(PrintableText.line(row))
                        .replaceAll(match -> "#" + match.group().codePointAt(0) + ";"))
                .collect(Collectors.joining("<br/>", "\"", "\""));
    }
}
