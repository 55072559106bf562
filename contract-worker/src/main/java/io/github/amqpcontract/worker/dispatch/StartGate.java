package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a handler of one queue may start: by the concurrency, the rate limit and the circuit breaker. The engines of a
 * queue's partitions share one gate and take turns at it, so their caller must give them one event at a time among them.
 */
public final class StartGate {
    private final int concurrency;
    private final boolean shared;
    private final @Nullable RateWindow rate;
    private final @Nullable CircuitBreaker breaker;

    /** The engines that have a handler to start, by the timers that wake them. */
    private final Set<EngineTimer> line = new LinkedHashSet<>();

    private int running;

    /** {@code shared} says whether it is for more than one engine. */
    public StartGate(ConsumePolicy policy, boolean shared) {
        FlowPolicy flow = policy.flow();
        this.concurrency = policy.concurrency();
        this.shared = shared;
        this.rate = flow.rate() == null ? null : new RateWindow(flow.rate());
        this.breaker = flow.breaker() == null ? null : new CircuitBreaker(flow.breaker());
    }

    /** Whether it has to hear that a handler begins, and how each attempt ends. */
    public boolean watchesHandlers() {
        return rate != null || breaker != null;
    }

    boolean isAlwaysOpen() {
        return !shared && !watchesHandlers();
    }

    /** Why the breaker holds messages back, if it does. */
    @Nullable
    String outage() {
        return breaker == null ? null : breaker.outage();
    }

    /** When the rate limit and the breaker next allow a start. */
    long opensAt(long now) {
        return Math.max(rate == null ? now : rate.opensAt(now), breaker == null ? now : breaker.opensAt(now));
    }

    /** When an engine that has handed everything back subscribes again. Nothing would wake it if it waited for an unknown time. */
    long restsUntil(long now) {
        long at = opensAt(now);
        return at == Long.MAX_VALUE ? now : at;
    }

    /** Whether this engine may start a handler now. It stays in line until it does, or {@link #leave leaves}. */
    boolean admits(EngineTimer engine, long now) {
        line.add(engine);
        return line.iterator().next() == engine && running < concurrency && engine.hasReached(opensAt(now), now);
    }

    void leave(EngineTimer engine, long now) {
        boolean wasFirst = !line.isEmpty() && line.iterator().next() == engine;
        line.remove(engine);
        if (wasFirst) {
            wakeFirst(engine, now);
        }
    }

    void started(HandlerTask<?> task, EngineTimer engine, long now) {
        task.admitted = true;
        task.probes = outage() != null;
        running++;
        if (rate != null) {
            rate.reserve();
        }
        if (breaker != null) {
            breaker.started(now);
        }
        leave(engine, now);
    }

    /** A task that has been taken back may still begin, and then counts all the same. */
    void handlerBegins(HandlerTask<?> task, EngineTimer engine, long now) {
        task.begun = true;
        if (rate != null) {
            if (task.admitted) {
                rate.cancel();
            }
            rate.begun(now);
            wakeFirst(engine, now);
        }
    }

    /** {@code failure} is null for a success. */
    void attemptEnded(HandlerTask<?> task, AttemptOutcome.@Nullable Failure failure, long now) {
        if (breaker == null || !task.begun) {
            return;
        }
        if (failure == null) {
            breaker.succeeded();
        } else {
            breaker.failed(failure, now);
        }
    }

    /** Later calls for the same task do nothing. */
    void release(HandlerTask<?> task, EngineTimer engine, long now) {
        if (!task.admitted) {
            return;
        }
        task.admitted = false;
        running--;
        if (rate != null && !task.begun) {
            rate.cancel();
        }
        if (breaker != null && task.probes && !task.begun) {
            breaker.probeWasWasted();
        }
        wakeFirst(engine, now);
    }

    /** The engine that is having its event looks again by itself. */
    private void wakeFirst(EngineTimer active, long now) {
        if (!line.isEmpty() && running < concurrency && line.iterator().next() != active) {
            line.iterator().next().fireBy(now);
        }
    }
}
