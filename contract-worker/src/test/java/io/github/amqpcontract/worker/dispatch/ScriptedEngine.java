package io.github.amqpcontract.worker.dispatch;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.inspect.QueueCondition;
import io.github.amqpcontract.worker.inspect.StallDiagnosis;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.settle.PublishResult;
import io.github.amqpcontract.worker.settle.SettleCommand;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A real engine that a test gives its events one by one. Messages are texts, and the key of {@code "a1"} is {@code 'a'}. The
 * broker answers every call at once, and what it was asked is in {@link #calls}.
 */
final class ScriptedEngine implements EngineEffects<String> {
    private static final HandlerError ERROR = ((Result.Err<Void, HandlerError>) Handler.retry("down")).error();
    static final AttemptOutcome HANDLED = AttemptOutcome.HANDLED;
    static final AttemptOutcome RETRY = AttemptOutcome.failed(FailureKind.RETRYABLE, ERROR);
    static final AttemptOutcome THROWN = AttemptOutcome.failed(FailureKind.DEFECT, ERROR);
    static final AttemptOutcome REJECT = AttemptOutcome.failed(FailureKind.REJECTED, ERROR);
    static final AttemptOutcome POSTPONE = AttemptOutcome.failed(FailureKind.POSTPONED, ERROR);

    final QueueEngine<String> engine;
    final List<String> calls = new ArrayList<>();

    /** Each copy, as its decision and its message. */
    final List<String> copies = new ArrayList<>();

    final List<String> notesWritten = new ArrayList<>();
    final Set<String> withoutRoom = new HashSet<>();
    Map<String, CrashTally> notes = Map.of();
    boolean confirms = true;
    int readyAtBroker;
    int consumersAtBroker;
    long now;

    private final ConsumePolicy policy;
    private final Map<Integer, ScriptedChannel> channels = new HashMap<>();
    private final ArrayDeque<Runnable> answers = new ArrayDeque<>();
    private long timerAt = Long.MAX_VALUE;

    ScriptedEngine(ConsumePolicy policy) {
        this.policy = policy;
        this.engine = new QueueEngine<>(policy, this, () -> 0.5);
        event(() -> engine.consume(true, now));
        calls.clear();
    }

    static Queue quorum() {
        return Queue.quorum("q").deadLetterQueue();
    }

    static FlowPolicy flow(FlowPolicy.Batch batch, FlowPolicy.Rate rate, FlowPolicy.Breaker breaker) {
        return new FlowPolicy(batch, rate, breaker, ofMinutes(30));
    }

    static ScriptedEngine of(Queue queue, boolean keyed, int prefetch, int concurrency, FlowPolicy flow) {
        Object limit = queue.arguments().getOrDefault(Arguments.DELIVERY_LIMIT, (long) BrokerQueues.BACKSTOP);
        var settle = new SettlePolicy(
                queue, QueueTypes.isQuorum(queue) ? DeliveryLimit.exactly((Long) limit) : DeliveryLimit.NONE, false);
        return new ScriptedEngine(new ConsumePolicy(settle, keyed, prefetch, concurrency, 2, flow));
    }

    static ScriptedEngine ordered(Queue queue, int prefetch) {
        return of(queue, true, prefetch, 10, FlowPolicy.NONE);
    }

    static ScriptedEngine unordered(Queue queue, int prefetch) {
        return of(queue, false, prefetch, 10, FlowPolicy.NONE);
    }

    static AttemptOutcome retryAfter(Duration delay) {
        return new AttemptOutcome(new AttemptOutcome.Failure(FailureKind.RETRYABLE, ERROR, false, delay), null);
    }

    QueueCondition condition(String threadRefusal) {
        return new StallDiagnosis<>(engine.snapshot(now), threadRefusal, true).condition();
    }

    void event(Runnable event) {
        event.run();
        while (!answers.isEmpty()) {
            answers.remove().run();
        }
    }

    void deliver(String... messages) {
        deliverTo(0, 0, messages);
    }

    void deliverTo(int partition, int returns, String... messages) {
        ScriptedChannel channel = channels.get(partition);
        event(() -> Stream.of(messages).forEach(message -> {
            var delivery = new InFlightDelivery<>(message, ++channel.tags, 1, returns, false);
            delivery.batchWith(policy.flow().batch());
            engine.delivered(channel, delivery, now);
        }));
    }

    void loseChannel() {
        event(() -> engine.channelClosed(channels.get(0), "lost", ofSeconds(20), now));
    }

    /** The next attempt that a thread would get, after any keys have been found. Null if there is none. */
    HandlerTask<String> begin() {
        while (true) {
            HandlerTask<String> task = engine.take(() -> {}, now);
            if (task == null || !task.findsKeys()) {
                event(task == null ? () -> {} : () -> engine.handlerBegins(task, now));
                return task;
            }
            List<Object> keys =
                    messages(task).stream().<Object>map(each -> each.charAt(0)).toList();
            event(() -> engine.keysFound(task, keys, "", now));
        }
    }

    void finish(HandlerTask<String> task, AttemptOutcome outcome) {
        event(() -> {
            engine.handlerFinished(task, Collections.nCopies(task.size(), outcome), now);
            engine.caughtUp(now);
        });
    }

    /** Runs the next attempt to this end, and gives its messages, or none if nothing could begin. */
    @CanIgnoreReturnValue
    List<String> run(AttemptOutcome outcome) {
        HandlerTask<String> task = begin();
        if (task == null) {
            return List.of();
        }
        finish(task, outcome);
        return messages(task);
    }

    static List<String> messages(HandlerTask<String> task) {
        return IntStream.range(0, task.size()).mapToObj(task::message).toList();
    }

    /** Time passes only by the timers that the engine has set, so one that it forgot shows. */
    void pass(Duration time) {
        long end = now + time.toNanos();
        while (timerAt <= end) {
            now = Math.max(now, timerAt);
            timerAt = Long.MAX_VALUE;
            event(() -> engine.timerFired(now));
        }
        now = end;
    }

    @Override
    public ChannelEffects openChannel(int partition, boolean repair) {
        ScriptedChannel channel = new ScriptedChannel(partition);
        channels.put(partition, channel);
        answers.add(() -> engine.channelOpened(channel, consumersAtBroker, now));
        return channel;
    }

    @Override
    public void setTimer(long at) {
        timerAt = at;
    }

    @Override
    public boolean makeRoom(InFlightDelivery<String> delivery, boolean first) {
        return !withoutRoom.contains(delivery.message());
    }

    @Override
    public void unload(InFlightDelivery<String> delivery) {}

    @Override
    public void publish(InFlightDelivery<String> delivery) {
        copies.add(delivery.decision().action() + " " + delivery.message());
        if (confirms) {
            answers.add(() -> engine.published(delivery, PublishResult.CONFIRMED, "", now));
        }
    }

    @Override
    public void saveOffset(InFlightDelivery<String> delivery) {
        answers.add(() -> engine.offsetSaved(delivery, now));
    }

    @Override
    public void forget(InFlightDelivery<String> delivery, boolean handedBack) {}

    @Override
    public String identify(InFlightDelivery<String> delivery) {
        return delivery.message();
    }

    @Override
    public void readNotes() {
        calls.add("read notes");
        answers.add(() -> engine.notesRead(notes, now));
    }

    @Override
    public void writeNote(List<InFlightDelivery<String>> deliveries) {
        deliveries.forEach(
                each -> notesWritten.add(each.message() + " " + each.tally().crashes()));
    }

    @Override
    public void timedOut(InFlightDelivery<String> delivery, AttemptOutcome outcome) {}

    @Override
    public void failed(InFlightDelivery<String> delivery, AttemptOutcome.Failure failure) {}

    @Override
    public boolean settled(InFlightDelivery<String> delivery, Settlement.Action action) {
        return false;
    }

    @Override
    public void conditionChanged() {}

    private final class ScriptedChannel implements ChannelEffects {
        private final int partition;
        private long tags;

        ScriptedChannel(int partition) {
            this.partition = partition;
        }

        private void call(String name, Runnable answer) {
            calls.add(name + " " + partition);
            answers.add(answer);
        }

        @Override
        public void consume() {
            call("consume", () -> engine.subscribed(this, now));
        }

        @Override
        public void countReady() {
            answers.add(() -> engine.counted(this, readyAtBroker, now));
        }

        @Override
        public void cancel() {
            call("cancel", () -> engine.cancelled(this, now));
        }

        @Override
        public void send(SettleCommand command) {}

        @Override
        public void close(boolean allSettled) {
            call(allSettled ? "close" : "hand back", () -> engine.channelClosed(this, "closed", Duration.ZERO, now));
        }
    }
}
