package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.settle.SettleCommand;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One queue of RabbitMQ 4.2, as far as a consumer can tell. A classic queue puts a returned message back in its place. A quorum queue counts it, and puts it behind the other returned ones. A
 * cancel leaves a consumer's deliveries on its channel, returns those that had not reached the channel, and lets a standby
 * start at once. It checks each ack and rejection as it arrives.
 */
final class ModelBroker {
    /** A message in the queue: the original, or one of its copies. */
    static final class Entry {
        final ModelMessage message;
        final int retries;
        final boolean suspect;
        long place;
        int returns;

        Entry(ModelMessage message, int retries, boolean suspect) {
            this.message = message;
            this.retries = retries;
            this.suspect = suspect;
        }
    }

    /** One handing out of an entry. */
    static final class Handout {
        final Entry entry;
        final Subscriber subscriber;
        long tag;
        long arrivedAt;

        /** Whether its own handler succeeded, or its own copy was placed, so that it may be acked. */
        boolean safe;

        Handout(Entry entry, Subscriber subscriber) {
            this.entry = entry;
            this.subscriber = subscriber;
        }

        @Override
        public String toString() {
            return entry.message + " (tag " + tag + ", returned " + entry.returns + " times)";
        }
    }

    static final class Subscriber {
        final BrokerChannel channel;
        final int window;
        final int priority;
        int unsettled;

        Subscriber(BrokerChannel channel, int window, int priority) {
            this.priority = priority;
            this.channel = channel;
            this.window = window;
        }
    }

    /** The broker's end of a channel. */
    final class BrokerChannel {
        private final Consumer<Handout> send;
        private final ArrayDeque<Handout> fromQueue = new ArrayDeque<>();
        private final TreeMap<Long, Handout> unsettled = new TreeMap<>();
        private long lastTag;
        private boolean closed;

        BrokerChannel(Consumer<Handout> send) {
            this.send = send;
        }

        Subscriber consume(int window, int priority) {
            Subscriber subscriber = new Subscriber(this, window, priority);
            subscribers.add(subscriber);
            handOut();
            return subscriber;
        }

        /** Passes on what the queue has sent to this channel. */
        void forwardAll() {
            while (!fromQueue.isEmpty()) {
                forward();
            }
        }

        private void forward() {
            Handout next = fromQueue.poll();
            if (next != null) {
                next.tag = ++lastTag;
                unsettled.put(next.tag, next);
                send.accept(next);
            }
        }

        void cancel(Subscriber subscriber) {
            subscribers.remove(subscriber);
            cancelled.add(subscriber);
            for (Handout overtaken : List.copyOf(fromQueue)) {
                if (overtaken.subscriber == subscriber) {
                    fromQueue.remove(overtaken);
                    subscriber.unsettled--;
                    overtook = true;
                    takeBack(overtaken);
                }
            }
            handOut();
        }

        void replace(Subscriber old, Subscriber wider) {
            cancel(old);
            placeWasLost |= !scenario.ranksStandbys() && active != wider;
        }

        void settle(SettleCommand command) {
            if (command instanceof SettleCommand.Ack ack) {
                if (ack.covered() > 0) {
                    takeUpTo(ack.tags()[ack.covered() - 1]).forEach(this::acked);
                }
                for (int i = ack.covered(); i < ack.tags().length; i++) {
                    acked(take(ack.tags()[i]));
                }
            } else if (command instanceof SettleCommand.Reject reject) {
                ModelMessage message = take(reject.tag()).entry.message;
                Violation.unless(!scenario.queue().isStream(), "a stream takes only acks", message);
                Violation.unless(message.givenUp, "a healthy message was rejected", message);
                message.dead = true;
            } else {
                takeUpTo(((SettleCommand.HandBack) command).lastTag()).forEach(ModelBroker.this::takeBack);
            }
            handOut();
        }

        private void acked(Handout handout) {
            Violation.unless(handout.safe, "acked, but neither handled nor safely copied", handout);
        }

        private List<Handout> takeUpTo(long tag) {
            Violation.unless(unsettled.containsKey(tag), "settled twice, or on another channel", tag);
            return List.copyOf(unsettled.headMap(tag, true).keySet()).stream()
                    .map(this::take)
                    .toList();
        }

        private Handout take(long tag) {
            Handout handout = unsettled.remove(tag);
            Violation.unless(handout != null, "settled twice, or on another channel", tag);
            handout.subscriber.unsettled--;
            outstanding--;
            return handout;
        }

        /** Whether it has taken one of the returned messages, and not the others. */
        boolean holdsOneOfTheReturned() {
            return !closed && unsettled.size() + fromQueue.size() == 1 && !ready.isEmpty() && ready.firstKey() < 0;
        }

        void countCutOff() {
            Stream.concat(unsettled.values().stream(), fromQueue.stream())
                    .forEach(handout -> handout.entry.message.cutOffs++);
        }

        void close() {
            if (!closed) {
                healthyWentBackAlone |= holdsOneOfTheReturned()
                        && Stream.concat(unsettled.values().stream(), fromQueue.stream())
                                .noneMatch(handout ->
                                        handout.entry.message.plan.behaviour() == ModelMessage.Behaviour.KILLS_WORKER);
                handedBackAfterLostPlace |= placeWasLost && unsettled.size() + fromQueue.size() > 0;
                closed = true;
                subscribers.removeIf(subscriber -> subscriber.channel == this);
                outstanding -= unsettled.size();
                unsettled.values().forEach(ModelBroker.this::takeBack);
                fromQueue.forEach(ModelBroker.this::takeBack);
                unsettled.clear();
                fromQueue.clear();
                handOut();
            }
        }
    }

    private static final Comparator<Subscriber> BY_RANK =
            Comparator.<Subscriber>comparingInt(each -> -each.priority).thenComparingInt(each -> -each.window);

    private final Scenario scenario;
    private final Scheduler scheduler;
    private final TreeMap<Long, Entry> ready = new TreeMap<>();
    private final List<Subscriber> subscribers = new ArrayList<>();
    private final List<Subscriber> cancelled = new ArrayList<>();
    private long places;
    private long returnedPlaces = Long.MIN_VALUE;
    private int outstanding;

    /** Whether a cancel has ever returned a message that was on its way. */
    boolean overtook;

    /** Whether messages have gone back since a standby took the place that was meant for a wider consumer. */
    boolean handedBackAfterLostPlace;

    private boolean placeWasLost;
    private boolean healthyWentBackAlone;
    private Subscriber active;

    /** Whether a worker has logged that messages near the limit. */
    boolean warnedOfLimit;

    ModelBroker(Scenario scenario, Scheduler scheduler) {
        this.scenario = scenario;
        this.scheduler = scheduler;
    }

    BrokerChannel openChannel(Consumer<Handout> send) {
        return new BrokerChannel(send);
    }

    void enqueue(Entry entry) {
        entry.place = places++;
        ready.put(entry.place, entry);
        handOut();
    }

    int ready() {
        return ready.size();
    }

    /** A quorum queue counts a cancelled consumer until its last delivery is settled, and counts no standby. */
    int consumers() {
        cancelled.removeIf(subscriber -> subscriber.unsettled == 0 || subscriber.channel.closed);
        if (!isQuorum()) {
            return subscribers.size();
        }
        return (scenario.singleActive() ? Math.min(1, subscribers.size()) : subscribers.size()) + cancelled.size();
    }

    boolean isQuorum() {
        return scenario.queue().type().equals("quorum");
    }

    boolean isEmpty() {
        return ready.isEmpty() && outstanding == 0;
    }

    /** Those that may be given messages. An active consumer that a standby outranks gets none, and leaves once it has none. */
    private List<Subscriber> eligible() {
        if (!scenario.singleActive() || subscribers.isEmpty()) {
            return subscribers;
        }
        Subscriber best = scenario.ranksStandbys() ? Collections.min(subscribers, BY_RANK) : subscribers.get(0);
        if (!subscribers.contains(active) || (best.priority > active.priority && active.unsettled == 0)) {
            active = best;
        }
        return best.priority > active.priority ? List.of() : List.of(active);
    }

    private void handOut() {
        for (boolean progress = true; progress; ) {
            progress = false;
            for (Subscriber subscriber : eligible()) {
                if (!ready.isEmpty() && subscriber.unsettled < subscriber.window) {
                    subscriber.unsettled++;
                    outstanding++;
                    Handout handout = new Handout(ready.pollFirstEntry().getValue(), subscriber);
                    subscriber.channel.fromQueue.add(handout);
                    scheduler.soon("the channel passes on", handout.entry.message, subscriber.channel::forward);
                    progress = true;
                }
            }
        }
    }

    private boolean outageHasOutlastedManyAckTimeouts() {
        FlowPolicy flow = scenario.policy().flow();
        boolean postpones =
                scenario.messages().stream().anyMatch(plan -> plan.behaviour() == ModelMessage.Behaviour.IS_POSTPONED);
        return (flow.breaker() != null || (flow.rate() != null && postpones))
                && scheduler.now()
                        >= flow.ackTimeout().multipliedBy(Scenario.LIMIT / 5).toNanos();
    }

    private boolean eachWaitForAStartHandsItBack() {
        FlowPolicy flow = scenario.policy().flow();
        Duration held = flow.ackTimeout().dividedBy(2);
        return (flow.rate() != null && flow.rate().period().compareTo(held) > 0)
                || (flow.breaker() != null && flow.breaker().every().compareTo(held) > 0);
    }

    private void takeBack(Handout handout) {
        Entry entry = handout.entry;
        ModelMessage message = entry.message;
        outstanding -= handout.tag == 0 ? 1 : 0;
        if (++entry.returns <= scenario.policy().settle().limit().returns()) {
            ready.put(isQuorum() ? returnedPlaces++ : entry.place, entry);
            return;
        }
        // The corners of docs/ordering.md: no drain would wait for it, the outage or the wait for a start was too
        // long, or it had to be taken beside a message that kills.
        boolean corner = scenario.policy().keyed()
                && ((warnedOfLimit
                                && (message.cutOffs >= Scenario.LIMIT / 2
                                        || outageHasOutlastedManyAckTimeouts()
                                        || eachWaitForAStartHandsItBack()))
                        || (scenario.hasKiller() && (scenario.workers() > 1 || healthyWentBackAlone)));
        Violation.unless(
                corner || message.plan.behaviour() == ModelMessage.Behaviour.KILLS_WORKER,
                "a healthy message reached the delivery limit",
                handout);
        message.dead = true;
    }
}
