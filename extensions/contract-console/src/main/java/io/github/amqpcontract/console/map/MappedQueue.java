package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Queue;
import java.util.List;
import java.util.stream.Stream;

/**
 * One queue of the map, and the queues on the broker that it stands for.
 *
 * @param own itself, or its partitions; none if each worker has its own
 * @param dead the dead-letter queues that are its alone
 * @param stranded where delayed messages end that could not go on when they were due
 */
record MappedQueue(
        String name, Role role, List<Queue> own, List<Queue> waiting, List<Queue> dead, List<Queue> stranded) {
    /** What the queue is for, which decides what counts as trouble. */
    enum Role {
        /** The contract has a source on it. */
        HANDLED,
        /** Someone else takes its messages. */
        DRAINED,
        /** It keeps dead letters. */
        DEAD_LETTERS,
        /** Messages are meant to stay in it, as in a stream or a delay. */
        KEEPS
    }

    Stream<Queue> all() {
        return Stream.of(own, waiting, dead, stranded).flatMap(List::stream);
    }
}
