package io.github.amqpcontract;

import io.github.amqpcontract.routing.Topics;
import java.util.List;

/** The messages on a shared queue that belong to one source: those first published to this exchange and pattern. */
record Claim(Source<?> source, Exchange exchange, List<String> pattern) {
    static List<Claim> of(Source<?> source) {
        if (source.bindings().isEmpty()) {
            return List.of(new Claim(
                    source, Exchange.DEFAULT, Topics.words(source.queue().name())));
        }
        // A bridged command can enter at either exchange; an event only at its own.
        List<Binding> entrances = source instanceof Command<?>
                ? source.bindings()
                : source.bindings().subList(0, 1);
        return entrances.stream()
                .map(binding -> new Claim(
                        source,
                        binding.exchange(),
                        binding.exchange().routesByKey() ? Topics.words(binding.key()) : List.of("#")))
                .toList();
    }

    boolean overlaps(Claim other) {
        return exchange.name().equals(other.exchange.name()) && Topics.overlap(pattern, other.pattern);
    }
}
