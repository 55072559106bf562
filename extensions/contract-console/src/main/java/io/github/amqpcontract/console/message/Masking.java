package io.github.amqpcontract.console.message;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.sensitive.ContractPaths;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.sensitive.SensitiveValues;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the values that the contract marks as sensitive off the page, unless they are to be revealed. Immutable. */
public final class Masking {
    private final Topology topology;
    private final boolean reveal;
    private final List<Route<?>> routes;
    private final List<List<String>> patterns;

    public Masking(Topology topology, boolean reveal) {
        this.topology = topology;
        this.reveal = reveal;
        this.routes = topology.routes();
        this.patterns = routes.stream()
                .map(route -> Topics.words(Topics.show(Router.shape(route))))
                .toList();
    }

    /**
     * The letter as the page may see it. A subscription of bytes marks nothing, so the routes that could have sent the letter
     * count as well as its queue's sources.
     *
     * @param asSent the letter with the address that its producer gave it
     */
    public DeadLetter of(DeadLetter letter, Encoded asSent) {
        if (reveal) {
            return letter;
        }
        SensitivePaths paths = senders(letter.exchange().orElse(null), letter.routingKey())
                .map(route -> SensitivePaths.of(route.schema()))
                .reduce(ContractPaths.of(topology, letter.queue().orElse(""), asSent), SensitivePaths::and);
        return DeadLetter.of(SensitiveValues.of(paths, letter.raw()).maskedMessage());
    }

    Encoded of(Encoded message, Schema<?> schema) {
        return reveal ? message : SensitiveValues.of(schema, message).maskedMessage();
    }

    /** Masks any words about this message. */
    public UnaryOperator<String> wordsAbout(Encoded message, Schema<?> schema) {
        return reveal ? UnaryOperator.identity() : SensitiveValues.of(schema, message)::mask;
    }

    /**
     * For a message of which only the address is known. Its keys are made from its payload, so if that has anything sensitive,
     * this gives its route's template to show in place of the routing key.
     */
    public Optional<String> templateInPlaceOf(String exchange, String routingKey) {
        return senders(exchange, routingKey)
                .filter(route -> !reveal && !SensitivePaths.of(route.schema()).isEmpty())
                .map(Route::routingKey)
                .findFirst();
    }

    private Stream<Route<?>> senders(@Nullable String exchange, String routingKey) {
        List<String> key = Topics.words(routingKey);
        return IntStream.range(0, routes.size())
                .filter(n -> exchange == null || routes.get(n).exchange().name().equals(exchange))
                .filter(n -> Topics.matches(patterns.get(n), key))
                .mapToObj(routes::get);
    }
}
