package io.github.amqpcontract.tools.topology;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import java.util.Map;
import java.util.function.Function;

/**
 * A binding as the broker has it. Exported documents store these components by name.
 *
 * @param destinationType {@code queue} or {@code exchange}
 */
public record BindingEntry(
        String exchange, String destinationType, String destination, String key, Map<String, JsonNode> arguments) {

    public static BindingEntry of(Binding binding) {
        return new BindingEntry(
                binding.exchange().name(),
                binding.toQueue().isPresent() ? "queue" : "exchange",
                binding.toQueue()
                        .map(Queue::name)
                        .or(() -> binding.toExchange().map(Exchange::name))
                        .orElseThrow(),
                binding.key(),
                ArgumentTables.of(binding.arguments()));
    }

    public boolean toQueue() {
        return destinationType.equals("queue");
    }

    /** The functions find its two ends by name. */
    public Binding toBinding(Function<String, Exchange> exchanges, Function<String, Queue> queues) {
        Exchange from = exchanges.apply(exchange);
        Binding binding = toQueue()
                ? Binding.of(from, queues.apply(destination), key)
                : Binding.between(from, exchanges.apply(destination), key);
        for (Map.Entry<String, JsonNode> argument : arguments.entrySet()) {
            binding = binding.argument(argument.getKey(), ArgumentTables.value(argument.getValue()));
        }
        return binding;
    }

    public BindingEntry withKey(String other) {
        return new BindingEntry(exchange, destinationType, destination, other, arguments);
    }

    /** What it lets through, as text. */
    public String filter() {
        return "\"" + key + "\"" + (arguments.isEmpty() ? "" : " " + ArgumentTables.spelled(arguments));
    }

    /** All of it as text. Two entries are one binding if this is equal, however their numbers are spelled. */
    public String describe() {
        return "binding from exchange \"" + exchange + "\" to " + destinationType + " \"" + destination + "\" on "
                + filter();
    }
}
