package io.github.amqpcontract.client.connection;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs work on a thread that other work depends on. */
final class GuardedTasks {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedTasks.class);

    private GuardedTasks() {}

    /** Never throws: what the task throws is logged. */
    static void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable thrown) {
            try {
                LOG.error("A background task failed", thrown);
            } catch (Throwable ignored) {
                // Logging takes memory too.
            }
        }
    }
}
