package io.github.amqpcontract.client.watch;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Participant} had to do at one moment.
 *
 * @param outstanding a line for each thing that is under way or due, saying what and where
 * @param nextDue how long it is until time alone gives it more to do, or null if it never will
 * @param paced a line about the messages that wait only for their batch, a rate limit or a quick try, if there are any
 * @param channels those on which it consumes
 */
public record Outlook(
        List<String> outstanding,
        @Nullable Duration nextDue,
        @Nullable String paced,
        List<Intake> channels) {

    /** For one that consumes nothing. */
    public Outlook(List<String> outstanding, @Nullable Duration nextDue) {
        this(outstanding, nextDue, null, List.of());
    }

    /**
     * One channel of a worker.
     *
     * @param queue its name on the broker
     * @param takesTurns whether only one of the queue's consumers gets messages at a time
     * @param held how many of its deliveries are unsettled
     * @param hasRoom whether the worker would take another message on it now
     * @param progress equal in two looks only if nothing has arrived between them
     * @param flush gives the number of the queue's ready messages, once all that the queue has sent has arrived
     */
    public record Intake(
            String queue,
            boolean takesTurns,
            int held,
            boolean hasRoom,
            Object progress,
            Supplier<Future<Long>> flush) {}
}
