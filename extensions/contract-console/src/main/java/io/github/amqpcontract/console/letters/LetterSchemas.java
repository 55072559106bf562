package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.console.message.Masking;
import io.github.amqpcontract.wire.MessageVersion;
import io.github.amqpcontract.wire.Replacement;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds what the contract says about a letter, and hides what it calls sensitive. Immutable. */
public final class LetterSchemas {
    private final Topology topology;
    private final Masking masking;
    private final Map<String, String> successors = new HashMap<>();

    public LetterSchemas(Topology topology, Masking masking) {
        this.topology = topology;
        this.masking = masking;
        for (Replacement each : Replacement.in(topology)) {
            each.oldConsumed()
                    .forEach(old -> successors.put(old.name(), each.queue().name()));
        }
    }

    /** The message with the exchange and the key that its producer gave it. */
    static Encoded asSent(DeadLetter letter) {
        return letter.raw().toBuilder()
                .to(letter.exchange().orElse(""), letter.routingKey())
                .build();
    }

    Optional<Source<?>> sourceOf(DeadLetter letter) {
        return letter.queue().flatMap(queue -> topology.sourceOf(queue, asSent(letter)));
    }

    Schema<?> schemaOf(Source<?> source) {
        return topology.schemaOf(source);
    }

    /** The schemas of all the routes that this source takes, in the version that the letter is written in. */
    Stream<Schema<?>> writersOf(Source<?> source, DeadLetter letter) {
        return Stream.concat(Stream.of(source.route()), topology.casesOf(source).stream())
                .map(route ->
                        MessageVersion.writtenAs(route.schema(), letter.raw()).orElse(route.schema()));
    }

    /** The queue that a letter is listed under: the one that it failed on, or whose partition or predecessor that is. */
    String queueOf(DeadLetter letter, String deadLetterQueue) {
        return letter.queue()
                .map(failedOn -> topology.contractQueue(failedOn)
                        .map(Queue::name)
                        .orElse(successors.getOrDefault(failedOn, failedOn)))
                .orElse(deadLetterQueue);
    }

    /** The letter as the page may see it. */
    public DeadLetter shown(DeadLetter letter) {
        return masking.of(letter, asSent(letter));
    }

    /** Words about a letter, as the page may see them. */
    UnaryOperator<String> wordsAbout(DeadLetter letter, Schema<?> schema) {
        return masking.wordsAbout(letter.raw(), schema);
    }
}
