package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import java.util.Iterator;
import java.util.function.Predicate;

/** One way to publish and consume. Messages are JSON, persistent and mandatory, with an id and a correlated confirm. */
public interface MessagingPeer {
    /** Its column's head. */
    String name();

    /** Connects, for this many threads that each have up to {@code window} messages unconfirmed. */
    Sender connect(BenchEnvironment bench, OrderWorkload workload, int threads, int window) throws Exception;

    /**
     * Connects, and handles orders on one thread. An order is acked after the handler, or retried if that gives false.
     * Closing the result sends the last acks.
     */
    AutoCloseable consume(BenchEnvironment bench, OrderWorkload workload, int prefetch, Predicate<Order> handler)
            throws Exception;

    /** An open connection. */
    interface Sender extends AutoCloseable {
        /** Publishes from the calling thread. Returns when all is confirmed, and throws if any is not. */
        void send(Iterator<Order> orders) throws Exception;
    }
}
