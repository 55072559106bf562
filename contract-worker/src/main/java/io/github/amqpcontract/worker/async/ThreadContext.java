package io.github.amqpcontract.worker.async;

import io.github.amqpcontract.wire.Causation;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * What a handler's thread knows about its attempt, such as the span and the logging context. A handler that goes on elsewhere
 * captures it, and enters it on each thread that it runs on. Immutable.
 */
public final class ThreadContext {
    private static final ThreadLocal<@Nullable Link> CARRIED = new ThreadLocal<>();

    /** One value that a thread can have, such as its current span. */
    public interface Value {
        /** Gives it to the calling thread. */
        Exit enter();
    }

    /** Puts the thread back as it was. */
    public interface Exit extends AutoCloseable {
        @Override
        void close();
    }

    private record Link(Value value, @Nullable Link outer) {}

    private final @Nullable Link carried = CARRIED.get();
    private final @Nullable String cause = Causation.HANDLED.get();
    private final @Nullable Map<String, String> logging = MDC.getCopyOfContextMap();
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    private ThreadContext() {}

    public static ThreadContext capture() {
        return new ThreadContext();
    }

    /** Enters the value. Until the exit, it is part of each context that is captured on this thread. */
    public static Exit carry(Value value) {
        Link outer = CARRIED.get();
        Exit exit = value.enter();
        CARRIED.set(new Link(value, outer));
        return () -> {
            CARRIED.set(outer);
            exit.close();
        };
    }

    public Exit enter() {
        ThreadContext before = new ThreadContext();
        Exit exit = enterFromOutermost(carried);
        restore();
        return () -> {
            exit.close();
            before.restore();
        };
    }

    private static Exit enterFromOutermost(@Nullable Link link) {
        if (link == null) {
            return () -> {};
        }
        Exit outer = enterFromOutermost(link.outer());
        Exit inner = link.value().enter();
        return () -> {
            try (outer) {
                inner.close();
            }
        };
    }

    private void restore() {
        CARRIED.set(carried);
        Causation.swap(cause);
        Thread.currentThread().setContextClassLoader(loader);
        if (logging == null) {
            MDC.clear();
        } else {
            MDC.setContextMap(logging);
        }
    }
}
