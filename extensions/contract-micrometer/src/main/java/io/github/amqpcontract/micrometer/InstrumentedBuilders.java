package io.github.amqpcontract.micrometer;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers builders while they are in use, so that none is instrumented twice. The monitor guards the set. */
final class InstrumentedBuilders {
    private final Set<Object> builders = Collections.newSetFromMap(new WeakHashMap<>());

    /** False for null, and for a builder that was added before. */
    synchronized boolean add(@Nullable Object builder) {
        return builder != null && builders.add(builder);
    }
}
