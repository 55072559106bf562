package io.github.amqpcontract.worker;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.Text;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The deliveries of one queue that are stuck behind an outage. Logs its start and its end, whatever their number. */
final class Obstacle {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Queue queue;
    private final Crew crew;
    private final Set<Job> stuck = new HashSet<>();
    private volatile @Nullable String cause;

    Obstacle(Queue queue, Crew crew) {
        this.queue = queue;
        this.crew = crew;
    }

    @Nullable
    String cause() {
        return cause;
    }

    void met(Job job, String why) {
        synchronized (this) {
            boolean first = stuck.isEmpty();
            stuck.add(job);
            cause = queue + ": " + Text.printable(Text.cut(why, 1_024));
            if (first) {
                LOG.warn("Holding messages and trying again: {}", cause);
            }
        }
        crew.healthChanged();
    }

    void passed(Job job) {
        if (cause != null) {
            clear(() -> stuck.remove(job));
        }
    }

    /** Forgets those that have gone back to the queue. */
    void sweep() {
        clear(() -> stuck.removeIf(job -> !job.feed.isServing()));
    }

    private void clear(BooleanSupplier removal) {
        synchronized (this) {
            if (!removal.getAsBoolean() || !stuck.isEmpty()) {
                return;
            }
            cause = null;
            LOG.info("No longer holding messages of {}", queue);
        }
        crew.healthChanged();
    }
}
