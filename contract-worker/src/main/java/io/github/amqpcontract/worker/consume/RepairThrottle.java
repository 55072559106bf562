package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.topology.ServiceSetup;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Declares a worker's topology again, for all of its queues at once and not more often than twice a second. */
final class RepairThrottle {
    private static final Duration SPACING = Duration.ofMillis(500);

    private final ServiceSetup setup;
    private final AtomicBoolean requested = new AtomicBoolean();

    // Under the monitor, which is held while declaring.
    private @Nullable OpenConnection last;
    private Deadline notBefore = Deadline.in(Duration.ZERO);

    RepairThrottle(ServiceSetup setup) {
        this.setup = setup;
    }

    synchronized void run(OpenConnection connection) {
        if (connection != last || notBefore.hasPassed()) {
            setup.repair(connection);
            last = connection;
            notBefore = Deadline.in(SPACING);
        }
    }

    /** Never blocks. */
    void request() {
        if (requested.compareAndSet(false, true)) {
            Threads.BACKGROUND.execute(() -> {
                try {
                    OpenConnection connection = setup.consuming().session();
                    if (connection != null) {
                        run(connection);
                    }
                } finally {
                    requested.set(false);
                }
            });
        }
    }
}
