package io.github.amqpcontract.workflow.run;

import io.github.amqpcontract.workflow.WorkflowEvent;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** How often each event has happened in one runner. Thread-safe. */
public final class EventCounts {
    private final Map<WorkflowEvent, LongAdder> counts = new EnumMap<>(WorkflowEvent.class);

    public EventCounts() {
        for (WorkflowEvent event : WorkflowEvent.values()) {
            counts.put(event, new LongAdder());
        }
    }

    void add(WorkflowEvent event) {
        Objects.requireNonNull(counts.get(event)).increment();
    }

    public long get(WorkflowEvent event) {
        LongAdder count = counts.get(event);
        return count == null ? 0 : count.sum();
    }
}
