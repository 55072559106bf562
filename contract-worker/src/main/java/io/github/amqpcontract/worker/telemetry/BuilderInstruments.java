package io.github.amqpcontract.worker.telemetry;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** What has been added to one client's or worker's builder. Thread-safe; the monitor guards {@code added}. */
public final class BuilderInstruments {
    private static final Map<Object, BuilderInstruments> BY_BUILDER = Collections.synchronizedMap(new WeakHashMap<>());

    /** Weak, because an instrument can lead to its builder, which would then never be let go. */
    private final Set<Object> added = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile boolean hasOpenTelemetry;

    private BuilderInstruments() {}

    public static BuilderInstruments of(Object builder) {
        return BY_BUILDER.computeIfAbsent(builder, unused -> new BuilderInstruments());
    }

    /** False for a builder that is null, or that has this instrument already. */
    public static boolean add(@Nullable Object builder, Object instrument) {
        return builder != null && of(builder).add(instrument);
    }

    private synchronized boolean add(Object instrument) {
        return added.add(instrument);
    }

    /** From now on contract-otel makes the spans. It has the precedence, since an observation may have no tracer. */
    public void leaveSpansToOpenTelemetry() {
        hasOpenTelemetry = true;
    }

    public boolean areSpansLeftToOpenTelemetry() {
        return hasOpenTelemetry;
    }
}
