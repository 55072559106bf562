package io.github.amqpcontract.testkit;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.watch.Outlook;
import io.github.amqpcontract.client.watch.Participant;
import io.github.amqpcontract.client.watch.Watch;
import io.github.amqpcontract.wire.BrokerQueues;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Waits until a test's services have nothing under way.
 *
 * <p>They cannot all be asked at one instant, and work can pass from one that has not been asked to one that has. So they are
 * asked twice. In between, each consumer's channel is flushed, which brings in whatever its queue has sent. If both rounds
 * find nothing outstanding, and no publish began and no message arrived from the first to the last question, then all was
 * quiet.
 */
record QuietCheck(
        Watch watch, TimedMessages timed, QueueGauge gauge, ConditionWaiter waits, List<Topology> topologies) {
    /** A batch or a rate limit that allows a start as soon as this is work under way, and not a time to come. */
    private static final Duration SOON = Duration.ofSeconds(5);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(4);
    private static final long ANSWER_SECONDS = 2;
    private static final int LINES_SHOWN = 30;

    /** One round of questions. */
    private final class Round {
        final List<String> outstanding = new ArrayList<>(watch.underWay());
        final List<Outlook.Intake> channels = new ArrayList<>();
        final List<Duration> dueTimes = new ArrayList<>();

        /** Unless it is {@code thorough}, it ends at the first thing that is outstanding. */
        Round(boolean awaitsPace, boolean thorough) {
            for (Participant participant : watch.participants()) {
                if (thorough || outstanding.isEmpty()) {
                    add(look(participant), awaitsPace);
                }
            }
        }

        private void add(Outlook outlook, boolean awaitsPace) {
            outstanding.addAll(outlook.outstanding());
            channels.addAll(outlook.channels());
            Duration next = outlook.nextDue();
            if (next != null) {
                dueTimes.add(next);
                if (awaitsPace && outlook.paced() != null && next.compareTo(SOON) <= 0) {
                    outstanding.add(outlook.paced());
                }
            }
        }

        List<Object> progress() {
            return channels.stream().map(Outlook.Intake::progress).toList();
        }
    }

    /**
     * Gives the time until a service next has something to do, if one ever has.
     *
     * @param awaitsPace whether to wait for the messages that a batch or a rate limit holds back for a moment
     */
    @CanIgnoreReturnValue
    Optional<Duration> await(boolean awaitsPace) {
        AtomicReference<Round> last = new AtomicReference<>();
        waits.until(
                () -> last.updateAndGet(earlier -> check(awaitsPace))
                        .outstanding
                        .isEmpty(),
                BETWEEN_LOOKS,
                waited -> failure(waited, Objects.requireNonNull(last.get()), awaitsPace));
        return Objects.requireNonNull(last.get()).dueTimes.stream().min(Duration::compareTo);
    }

    private Round check(boolean awaitsPace) {
        long begun = watch.begun();
        Round first = new Round(awaitsPace, false);
        List<Supplier<List<String>>> onTheBroker =
                List.of(() -> timed.overdue(gauge), () -> flush(first.channels), () -> unseen(first.channels));
        for (Supplier<List<String>> question : onTheBroker) {
            if (!first.outstanding.isEmpty() || first.outstanding.addAll(ask(question))) {
                return first;
            }
        }
        Round second = new Round(awaitsPace, false);
        if (second.outstanding.isEmpty() && (!second.progress().equals(first.progress()) || watch.begun() != begun)) {
            second.outstanding.add("messages are still being published and handled");
        }
        return second;
    }

    /** A broker that is restarting is something to wait for. */
    private static List<String> ask(Supplier<List<String>> question) {
        try {
            return question.get();
        } catch (AssertionError | IllegalStateException unanswered) {
            return List.of("the broker cannot be asked: " + unanswered.getMessage());
        }
    }

    private static Outlook look(Participant participant) {
        try {
            return participant.look();
        } catch (Exception failure) {
            return new Outlook(List.of("a database cannot be asked: " + failure), null);
        }
    }

    /** Ready messages are outstanding only where a worker would take them. */
    private static List<String> flush(List<Outlook.Intake> channels) {
        List<Future<Long>> answers =
                channels.stream().map(channel -> channel.flush().get()).toList();
        Set<String> heldUp = channels.stream()
                .filter(channel -> channel.takesTurns() && !channel.hasRoom())
                .map(Outlook.Intake::queue)
                .collect(Collectors.toSet());
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < channels.size() && lines.isEmpty(); i++) {
            Outlook.Intake channel = channels.get(i);
            try {
                long ready = answers.get(i).get(ANSWER_SECONDS, TimeUnit.SECONDS);
                if (ready > 0 && channel.hasRoom() && !heldUp.contains(channel.queue())) {
                    lines.add(ready(channel.queue(), ready));
                }
            } catch (ExecutionException | TimeoutException unanswered) {
                lines.add("queue \"" + channel.queue() + "\": the broker does not answer its worker");
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                lines.add("the test was interrupted");
            }
        }
        return lines;
    }

    static String ready(String queue, long count) {
        return "queue \"" + queue + "\": " + count + " message(s) are ready for its consumer";
    }

    private List<String> unseen(List<Outlook.Intake> channels) {
        return gauge.unseen(
                channels.stream().collect(Collectors.toMap(Outlook.Intake::queue, Outlook.Intake::held, Integer::sum)),
                topologies.stream()
                        .flatMap(topology -> topology.contractQueues().stream())
                        .filter(queue -> !queue.isStream() && !queue.isPerInstance())
                        .flatMap(queue -> BrokerQueues.standingFor(queue).stream())
                        .map(Queue::name)
                        .distinct());
    }

    private AssertionError failure(Duration waited, Round last, boolean awaitsPace) {
        List<String> lines = Stream.concat(last.outstanding.stream(), new Round(awaitsPace, true).outstanding.stream())
                .distinct()
                .limit(LINES_SHOWN)
                .toList();
        return waits.failure("Waited " + waited.toMillis() + " ms for quiet. Still outstanding:", lines);
    }
}
