package io.github.amqpcontract.client.connection;

import io.github.amqpcontract.client.Health;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Tells listeners of each change of health, in order, on a thread where they can do no harm. */
public final class HealthReporter {
    private final Supplier<Health> health;
    private final List<Consumer<Health>> listeners;
    private @Nullable Health last;
    private CompletableFuture<?> told = CompletableFuture.completedFuture(true);
    private boolean started;

    public HealthReporter(Supplier<Health> health, List<Consumer<Health>> listeners) {
        this.health = health;
        this.listeners = listeners;
    }

    /** The state of a connection by itself. */
    public static Health of(ReconnectingConnection connection) {
        String outage = connection.outage();
        if (outage != null) {
            return Health.of(Health.State.RECOVERING, outage);
        }
        String blockedBy = connection.blockedBy();
        return blockedBy == null
                ? Health.of(Health.State.RUNNING, null)
                : Health.of(Health.State.BLOCKED, "the broker is blocked: " + blockedBy);
    }

    public synchronized void start() {
        started = true;
        changed();
    }

    public synchronized void changed() {
        if (!started || listeners.isEmpty()) {
            return;
        }
        Health now = health.get();
        if (last == null || last.state() != now.state() || last.abandonedThreads() != now.abandonedThreads()) {
            last = now;
            told = told.thenRunAsync(() -> listeners.forEach(listener -> tell(listener, now)), Threads.BACKGROUND);
        }
    }

    private static void tell(Consumer<Health> listener, Health health) {
        try {
            listener.accept(health);
        } catch (Throwable thrown) {
            LoggerFactory.getLogger(HealthReporter.class).warn("A health listener threw", thrown);
        }
    }
}
