package io.github.amqpcontract.routing;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.wire.Replacement;
import java.util.List;

/** The messages on a shared queue that belong to one source: those first published to this exchange and pattern. */
record SourcePattern(Source<?> source, Exchange exchange, List<String> pattern) {
    static List<SourcePattern> of(Source<?> source) {
        if (source.bindings().isEmpty()) {
            return Replacement.namesOf(source.queue())
                    .map(name -> new SourcePattern(source, source.route().exchange(), Topics.words(name)))
                    .toList();
        }
        // A bridged command can enter at either exchange; an event only at its own.
        List<Binding> entrances = source instanceof Command<?>
                ? source.bindings()
                : source.bindings().subList(0, 1);
        return entrances.stream()
                .map(binding -> new SourcePattern(source, binding.exchange(), Router.pattern(binding)))
                .toList();
    }
}
