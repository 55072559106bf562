package io.github.amqpcontract.console.map;

import java.util.List;

/**
 * One queue of the map, and the queues on the broker that it stands for.
 *
 * @param own itself, or its partitions; none if each worker has its own
 * @param stranded where delayed messages end that could not go on when they were due
 * @param shouldDrain whether a rising depth is trouble, which in a stream it is not
 */
record MappedQueue(
        String name,
        List<String> own,
        List<String> waiting,
        List<String> dead,
        List<String> stranded,
        boolean needsConsumer,
        boolean shouldDrain) {}
