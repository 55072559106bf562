package io.github.amqpcontract.workflow.store;

import io.github.amqpcontract.Encoded;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a step writes to its instance's row.
 *
 * @param entered false if the instance stays in its state, and so keeps its age
 * @param due null if the timeout that is running goes on
 */
public record RowChange(
        String state,
        Encoded content,
        boolean ended,
        boolean entered,
        @Nullable Due due) {
    /**
     * When the instance times out or, if it has ended, is deleted.
     *
     * @param after null for never
     */
    public record Due(@Nullable Duration after, String causedBy) {}
}
