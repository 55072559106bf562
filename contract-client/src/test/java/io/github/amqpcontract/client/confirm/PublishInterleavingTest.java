package io.github.amqpcontract.client.confirm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.PendingPublishes.Instruction;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Interleaves callers, the writer's steps, a model broker, the timer and closing, as a seed dictates. Every outcome is
 * checked against what the broker really did with that message.
 */
class PublishInterleavingTest {
    private static final int WINDOW = 4;

    @Test
    void everyPublishEndsOnceOnTimeAndWithTheTruth() {
        Set<Kind> seen = EnumSet.noneOf(Kind.class);
        for (int seed = 0; seed < 2_000; seed++) {
            Schedule schedule = new Schedule(seed);
            assertThatCode(schedule::run).as("seed %d", seed).doesNotThrowAnyException();
            schedule.publishes
                    .values()
                    .forEach(publish -> seen.add(publish.outcome().kind()));
        }

        assertThat(seen).containsExactlyElementsOf(EnumSet.complementOf(EnumSet.of(Kind.INTERRUPTED)));
    }

    private static final class Publish {
        final List<PublishOutcome> outcomes = new ArrayList<>();
        int writes;
        boolean mayResend;
        boolean enqueued;

        PublishOutcome outcome() {
            return outcomes.get(0);
        }
    }

    private record Frame(PendingPublish pending, long sequence, boolean carriesSequence) {}

    /** As on a real channel, the broker reads in order, answers in order, and is closed before we hear of it. */
    private static final class ModelChannel {
        final UnconfirmedPublishes unconfirmed = new UnconfirmedPublishes("");
        final Queue<Frame> toBroker = new ArrayDeque<>();
        final Queue<Runnable> toClient = new ArrayDeque<>();
        long nextSequence = 1;
        boolean closed;
    }

    private static final class Schedule {
        /** Its waits round to nothing, so that its jitter cannot change a schedule. */
        private static final Resending RESENDING = new Resending(
                Set.of(Kind.NACKED, Kind.UNROUTABLE, Kind.CONNECTION_LOST, Kind.TIMEOUT),
                2,
                new Backoff(Duration.ofNanos(1), Duration.ofNanos(1)));

        private final Random random;
        private final PendingPublishes state = new PendingPublishes(WINDOW, Long.MAX_VALUE);
        private final Map<PendingPublish, Publish> publishes = new LinkedHashMap<>();
        private final List<ModelChannel> channels = new ArrayList<>();
        private @Nullable Runnable writersNextStep;
        private long now;

        Schedule(int seed) {
            random = new Random(seed);
            now = random.nextLong();
            openChannel();
        }

        void run() {
            for (int step = 0; step < 200; step++) {
                ModelChannel any = channels.get(Math.max(0, channels.size() - 1 - random.nextInt(4) / 3));
                int choice = random.nextInt(200);
                if (choice < 30) {
                    admit();
                } else if (choice < 110) {
                    stepWriter();
                } else if (choice < 140) {
                    stepBroker(any);
                } else if (choice < 180 && !any.toClient.isEmpty()) {
                    any.toClient.remove().run();
                } else if (choice >= 180 && choice < 196) {
                    pass(random.nextInt(30));
                } else if (choice >= 196 && choice < 199) {
                    close(any, ChannelEnd.Cause.CONNECTION);
                } else if (choice == 199 && random.nextInt(4) == 0) {
                    state.close(now, "");
                }
                check();
            }
            pass(1_000);
            // What is still in a socket may arrive after its outcome.
            channels.forEach(channel -> channel.toBroker.forEach(frame -> publish(frame).enqueued = true));
            check();
            require(state.size() == 0 && state.bytes() == 0, "something never ended");
        }

        private void admit() {
            if (state.isAccepting() && state.hasRoom()) {
                Publish publish = new Publish();
                publish.mayResend = random.nextBoolean();
                Encoded message = Encoded.builder("", "")
                        .messageId("id" + random.nextInt(3))
                        .body(new byte[1 + random.nextInt(9)])
                        .build();
                Deadline deadline = new Deadline(now + TimeUnit.MILLISECONDS.toNanos(random.nextInt(150)));
                PendingPublish pending = new PendingPublish(message, deadline, publish.outcomes::add)
                        .resent(publish.mayResend ? RESENDING : Resending.NEVER);
                publishes.put(pending, publish);
                state.admit(pending, now);
            }
        }

        /** The writer chooses, checks out and writes in three steps, and anything may come between them. */
        private void stepWriter() {
            Runnable step = writersNextStep;
            writersNextStep = null;
            PendingPublish chosen = state.next();
            ModelChannel channel = channels.get(channels.size() - 1);
            if (step != null) {
                step.run();
            } else if (chosen != null && !channel.closed) {
                writersNextStep = () -> checkOut(chosen, channel);
            } else if (chosen != null) {
                writersNextStep = random.nextInt(5) == 0
                        ? () -> state.channelRefused(chosen, "no channel left", now)
                        : this::openChannel;
            }
        }

        private void checkOut(PendingPublish pending, ModelChannel channel) {
            long sequence = channel.nextSequence;
            Instruction instruction = state.checkOut(pending, channel.unconfirmed, sequence, now);
            if (instruction == Instruction.SKIP) {
                return;
            }
            require(now - pending.deadline.nanoTime() < 0, "written after its deadline");
            Frame frame = new Frame(pending, sequence, instruction == Instruction.WRITE_WITH_SEQUENCE);
            require(publish(frame).outcomes.isEmpty(), "written after its outcome");
            writersNextStep = () -> {
                if (channel.closed) {
                    state.checkIn(pending, channel.unconfirmed, sequence);
                } else if (random.nextInt(30) == 0) {
                    state.unencodable(pending, channel.unconfirmed, sequence, "too long", now);
                } else {
                    channel.nextSequence++;
                    channel.toBroker.add(frame);
                    require(++publish(frame).writes <= (publish(frame).mayResend ? 3 : 1), "written too often");
                }
            };
        }

        private void stepBroker(ModelChannel channel) {
            Frame frame = channel.toBroker.poll();
            if (frame == null) {
                return;
            }
            int fate = random.nextInt(10);
            if (fate == 0) {
                close(channel, ChannelEnd.Cause.DESTINATION);
                return;
            }
            if (fate < 3) {
                channel.toClient.add(() -> channel.unconfirmed.returned(
                        frame.carriesSequence ? frame.sequence : null,
                        frame.pending.message.messageId().orElseThrow(),
                        "no route"));
            }
            boolean acked = fate != 3;
            publish(frame).enqueued |= fate > 3;
            // An ack may be left to a later one that covers it, or may be lost with the channel.
            if (acked && random.nextInt(4) == 0) {
                return;
            }
            channel.toClient.add(() -> state.confirmed(channel.unconfirmed, frame.sequence, acked, acked, now));
        }

        private void openChannel() {
            ModelChannel channel = new ModelChannel();
            channels.add(channel);
            state.channelOpened(channel.unconfirmed);
        }

        private void close(ModelChannel channel, ChannelEnd.Cause cause) {
            if (!channel.closed) {
                channel.closed = true;
                channel.toBroker.clear();
                channel.toClient.add(() -> state.channelClosed(channel.unconfirmed, new ChannelEnd(cause, ""), now));
            }
        }

        private void pass(int millis) {
            long end = now + TimeUnit.MILLISECONDS.toNanos(millis);
            while (state.needsTimer() && end - state.timerAt() >= 0) {
                now += Math.max(0, state.timerAt() - now);
                state.timerFired(now, "");
            }
            now = end;
        }

        private void check() {
            PendingPublish.reportAll(state.takeEnded());
            int open = 0;
            for (Map.Entry<PendingPublish, Publish> each : publishes.entrySet()) {
                Publish publish = each.getValue();
                if (publish.outcomes.isEmpty()) {
                    open++;
                    long late = now - each.getKey().deadline.nanoTime();
                    require(late <= 2 * PendingPublishes.SWEEP_SPACING_NANOS, "open past its deadline");
                    continue;
                }
                require(publish.outcomes.size() == 1, "ended twice");
                require(publish.enqueued || !publish.outcome().isConfirmed(), "confirmed, but in no queue");
                require(!publish.enqueued || publish.outcome().maybeDelivered(), "not delivered, but in a queue");
            }
            require(open == state.size() && open <= WINDOW, "the window's count is wrong");
        }

        private Publish publish(Frame frame) {
            return publishes.computeIfAbsent(frame.pending, unknown -> {
                throw new AssertionError("never admitted");
            });
        }

        private static void require(boolean condition, String otherwise) {
            if (!condition) {
                throw new AssertionError(otherwise);
            }
        }
    }
}
