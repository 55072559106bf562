package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.watch.Participant;
import io.github.amqpcontract.client.watch.Watch;
import io.github.amqpcontract.wire.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One call of {@link TestBroker#advance}. It goes from one due time to the next, and waits for quiet at each. The broker's clock
 * cannot be moved, so meanwhile this holds the retries and delayed messages itself. Closing it gives back those that are
 * not due yet, with the time that they have left.
 */
final class TimeSkip implements AutoCloseable {
    private static final Duration FURTHEST = Duration.ofDays(36_500);
    private static final int MOST_STOPS = 10_000;

    /**
     * The services cannot all skip at one instant. If one skipped to a due time first, its handler could store a time with
     * another, which would then skip that too. So all come this near before any arrives.
     */
    private static final Duration LAST_STRETCH = Duration.ofSeconds(1);

    /** {@code due} is on the clock of {@link #now}. */
    private record Held(WaitingRoom room, Encoded message, long due, long place) {}

    private final Watch watch;
    private final QuietCheck quiet;
    private final TimedMessages timed;
    private final Consumer<Encoded> publisher;
    private final long origin = System.nanoTime();
    private final PriorityQueue<Held> held =
            new PriorityQueue<>(Comparator.comparingLong(Held::due).thenComparingLong(Held::place));
    private long taken;
    private boolean searchedEverywhere;

    /** {@code publisher} waits for the confirm. */
    TimeSkip(QuietCheck quiet, Consumer<Encoded> publisher) {
        this.watch = quiet.watch();
        this.quiet = quiet;
        this.timed = quiet.timed();
        this.publisher = publisher;
    }

    void advance(Duration time) {
        if (time.isNegative() || time.compareTo(FURTHEST.minus(watch.skipped())) > 0) {
            throw new IllegalArgumentException(
                    "Cannot advance by " + time + ". A test's time goes forward only, by 100 years in all.");
        }
        Duration left = time;
        for (int stops = 0; ; stops++) {
            Optional<Duration> next = finishWhatIsDue();
            if (left.isZero()) {
                return;
            }
            if (stops == MOST_STOPS) {
                throw quiet.waits()
                        .failure("Something fell due " + MOST_STOPS + " times, with " + left + " of " + time
                                + " still to pass. Does a handler postpone or reschedule its message for ever?");
            }
            Duration step = next.isPresent() && next.get().compareTo(left) < 0 ? next.get() : left;
            if (step.compareTo(LAST_STRETCH) > 0) {
                skip(step.minus(LAST_STRETCH));
                skip(LAST_STRETCH);
            } else {
                skip(step);
            }
            left = left.minus(step);
        }
    }

    /** Gives the time until the next thing falls due. */
    private Optional<Duration> finishWhatIsDue() {
        while (true) {
            Optional<Duration> ofServices = quiet.await(false);
            if (collect()) {
                continue;
            }
            Held first = held.peek();
            if (first == null) {
                return ofServices;
            }
            Duration wait = Duration.ofNanos(first.due() - now());
            if (wait.compareTo(Duration.ZERO) > 0) {
                return ofServices.filter(other -> other.compareTo(wait) < 0).or(() -> Optional.of(wait));
            }
            publisher.accept(first.room().leaving(first.message()));
            held.remove();
        }
    }

    private void skip(Duration step) {
        watch.skip(step);
        Set<Object> stores = new HashSet<>();
        // The workers' queues go last, because they act at once.
        List<Participant> participants = new ArrayList<>(watch.participants());
        Collections.reverse(participants);
        for (Participant participant : participants) {
            try {
                if (stores.add(participant.store())) {
                    participant.skip(step);
                }
            } catch (Exception failure) {
                throw new AssertionError("Could not bring the due times in a database forward: " + failure, failure);
            }
        }
    }

    /** Says whether any message was waiting. If so, one may have left its room just before, and be under way now. */
    private boolean collect() {
        boolean any = false;
        for (Map.Entry<String, WaitingRoom> room : timed.rooms().entrySet()) {
            List<TimedMessages.Entry> entries = timed.entries(room.getKey());
            // Another process may have published some, of which there are no entries.
            if (!entries.isEmpty() || !searchedEverywhere) {
                empty(room.getValue(), entries);
                timed.forget(room.getKey(), entries);
                any |= !entries.isEmpty();
            }
        }
        searchedEverywhere = true;
        return any;
    }

    private void empty(WaitingRoom room, List<TimedMessages.Entry> entries) {
        List<TimedMessages.Entry> missing = new ArrayList<>(entries);
        QueueGauge gauge = quiet.gauge();
        long began = System.nanoTime();
        quiet.waits()
                .until(
                        () -> {
                            for (String queue : room.queues()) {
                                gauge.direct()
                                        .take(queue, Integer.MAX_VALUE)
                                        .orElse(List.of())
                                        .forEach(message -> hold(room, message, missing));
                            }
                            return (missing.isEmpty() || gauge.hasSeenMovesUpTo(began))
                                    && gauge.holdAtMost(room.queues(), 0);
                        },
                        () -> "the broker to hand over the messages in " + room.queues());
    }

    private void hold(WaitingRoom room, Encoded message, List<TimedMessages.Entry> missing) {
        Optional<TimedMessages.Entry> entry = missing.stream()
                .filter(each -> each.messageId().equals(message.messageId()))
                .findFirst();
        entry.ifPresent(missing::remove);
        Duration left;
        if (message.headers().get(Names.NOT_BEFORE) instanceof Long named) {
            // Its handler has named a time, which may be further off than its wait queue can keep it.
            left = Duration.ofMillis(named - System.currentTimeMillis()).minus(watch.skipped());
        } else if (room.keepsOrder() && entry.isPresent()) {
            left = Duration.ofNanos(entry.get().due() - System.nanoTime());
        } else {
            left = room.waitOf(message);
        }
        held.add(new Held(room, message, now() + left.toNanos(), taken++));
    }

    /** The test's time, in nanoseconds. */
    private long now() {
        return System.nanoTime() - origin + watch.skipped().toNanos();
    }

    @Override
    public void close() {
        for (Held next; (next = held.poll()) != null; ) {
            Encoded message = next.room().returning(next.message(), Duration.ofNanos(next.due() - now()));
            Runnable entered = timed.entering(message);
            publisher.accept(message);
            entered.run();
        }
    }
}
