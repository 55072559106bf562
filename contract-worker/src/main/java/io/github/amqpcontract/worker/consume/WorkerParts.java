package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.worker.Worker;
import java.util.concurrent.Executor;
import org.slf4j.LoggerFactory;

/**
 * What the queues of one worker share. Its executors are bounded, so that a reconnect with many queues needs few threads.
 *
 * @param channelCalls for calls that the broker answers at once
 * @param slowCalls for those that may wait for seconds, or run users' code
 * @param logLines for the lines about a queue's condition, in order
 */
record WorkerParts(
        WorkerSettings settings,
        HandlerThreads threads,
        ConfirmedPublisher publisher,
        RepairThrottle repair,
        Runnable healthChanged,
        Executor channelCalls,
        Executor slowCalls,
        Executor logLines) {
    private static final int MOST_CALLS = 32;

    WorkerParts(WorkerSettings settings, HandlerThreads threads, ConfirmedPublisher publisher, Runnable healthChanged) {
        this(
                settings,
                threads,
                publisher,
                new RepairThrottle(settings.setup()),
                healthChanged,
                bounded(MOST_CALLS),
                bounded(MOST_CALLS),
                bounded(1));
    }

    private static Executor bounded(int most) {
        return new BoundedExecutor(
                Threads.BACKGROUND,
                most,
                failure -> LoggerFactory.getLogger(Worker.class).error("A background task failed", failure));
    }

    ServiceSetup setup() {
        return settings.setup();
    }
}
