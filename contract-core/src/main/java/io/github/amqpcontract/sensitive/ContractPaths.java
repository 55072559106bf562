package io.github.amqpcontract.sensitive;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import java.util.Optional;
import java.util.stream.Stream;

/** What a contract knows of where a queue's messages are sensitive. */
public final class ContractPaths {
    private ContractPaths() {}

    /** The message's own paths and its source's, or those of all the queue's sources if it matches none. */
    public static SensitivePaths of(Topology topology, String queue, Encoded message) {
        Optional<Queue> given = topology.contractQueue(queue);
        Optional<Source<?>> own = topology.sourceOf(queue, message);
        Stream<Source<?>> sources = own.isPresent()
                ? own.stream()
                : topology.sources().stream()
                        .filter(source -> given.map(Queue::name)
                                .filter(source.queue().name()::equals)
                                .isPresent());
        return sources.flatMap(source -> Stream.concat(
                        Stream.of(source.schema()),
                        topology.casesOf(source).stream().map(Route::schema)))
                .map(SensitivePaths::of)
                .reduce(SensitivePaths.namedBy(message), SensitivePaths::and);
    }
}
