package io.github.amqpcontract.cli.verify;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Which bindings a temporary queue may have. One that lets through what no other queue gets would turn someone's
 * unroutable publish into an Ok, and keep the message from an alternate exchange.
 *
 * @param gap why some or all of the messages cannot be observed; empty if all can
 */
record BindingChoice(List<Binding> bindings, String gap) {
    /** Whatever the contract has. */
    static BindingChoice all(TrafficSubject subject) {
        if (subject.bindings().isEmpty()) {
            return none("its messages use the default exchange, which nothing can be bound to");
        }
        // A consistent-hash or random exchange gives each message to one queue alone.
        Map<Boolean, List<Binding>> byPlugin = subject.bindings().stream()
                .collect(Collectors.partitioningBy(binding -> ExchangeTypes.isPlugin(binding.exchange())));
        return new BindingChoice(
                byPlugin.getOrDefault(false, List.of()),
                byPlugin.getOrDefault(true, List.of()).stream()
                        .findFirst()
                        .map(binding -> binding.exchange() + " is of the type "
                                + binding.exchange().type()
                                + ", where one more binding could take messages from the others")
                        .orElse(""));
    }

    /** Only what the broker is known to route to some queue already. */
    static BindingChoice within(TrafficSubject subject, List<Binding> onBroker) {
        BindingChoice wanted = all(subject);
        List<Binding> chosen = new ArrayList<>();
        String gap = wanted.gap;
        for (Binding binding : wanted.bindings) {
            if (onBroker.stream().anyMatch(theirs -> BindingFilters.includes(theirs, binding))) {
                chosen.add(binding);
            } else {
                onBroker.stream()
                        .filter(theirs -> BindingFilters.includes(binding, theirs))
                        .forEach(chosen::add);
                gap = "no queue on the broker is bound to " + binding.exchange() + " for all of \"" + binding.key()
                        + "\"";
            }
        }
        return new BindingChoice(chosen, gap);
    }

    private static BindingChoice none(String why) {
        return new BindingChoice(List.of(), why);
    }
}
