package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.settle.SettleCommand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One queue or partition of RabbitMQ 4.2, as far as a consumer can tell. A classic queue puts a returned message back in its
 * place. A quorum queue counts it, and puts it behind the other returned ones. A cancel leaves a consumer's deliveries on its
 * channel, and returns those that had not reached the channel. It checks each ack and rejection as it arrives.
 */
final class ModelQueue {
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

        /** Whether its latest try was in no batch. */
        boolean ranAlone;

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
                    takeBack(overtaken);
                }
            }
            handOut();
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
                takeUpTo(((SettleCommand.HandBack) command).lastTag()).forEach(ModelQueue.this::takeBack);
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

        void close() {
            if (!closed) {
                closed = true;
                subscribers.removeIf(subscriber -> subscriber.channel == this);
                outstanding -= unsettled.size();
                unsettled.values().forEach(ModelQueue.this::takeBack);
                fromQueue.forEach(ModelQueue.this::takeBack);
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
    private final BooleanSupplier starved;
    private final TreeMap<Long, Entry> ready = new TreeMap<>();
    private final List<Subscriber> subscribers = new ArrayList<>();
    private final List<Subscriber> cancelled = new ArrayList<>();
    private long places;
    private long returnedPlaces = Long.MIN_VALUE;
    private int outstanding;

    private Subscriber active;

    /** Since when an outranked consumer with room to spare has kept ready messages from everyone. */
    long blockedSince = Long.MAX_VALUE;

    /** When a message last went to a consumer, was tried, or came to the empty queue. */
    long movedAt;

    ModelQueue(Scenario scenario, Scheduler scheduler, BooleanSupplier starved) {
        this.starved = starved;
        this.scenario = scenario;
        this.scheduler = scheduler;
    }

    BrokerChannel openChannel(Consumer<Handout> send) {
        return new BrokerChannel(send);
    }

    void enqueue(Entry entry) {
        movedAt = ready.isEmpty() ? scheduler.now() : movedAt;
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
        boolean blocked = !subscribers.isEmpty() && eligible().isEmpty() && active.unsettled < active.window;
        blockedSince = blocked && !ready.isEmpty() ? Math.min(blockedSince, scheduler.now()) : Long.MAX_VALUE;
        for (boolean progress = true; progress; ) {
            progress = false;
            for (Subscriber subscriber : eligible()) {
                if (!ready.isEmpty() && subscriber.unsettled < subscriber.window) {
                    subscriber.unsettled++;
                    outstanding++;
                    movedAt = scheduler.now();
                    Handout handout = new Handout(ready.pollFirstEntry().getValue(), subscriber);
                    subscriber.channel.fromQueue.add(handout);
                    scheduler.soon("the channel passes on", handout.entry.message, subscriber.channel::forward);
                    progress = true;
                }
            }
        }
    }

    private void takeBack(Handout handout) {
        Entry entry = handout.entry;
        ModelMessage message = entry.message;
        outstanding -= handout.tag == 0 ? 1 : 0;
        if (++entry.returns <= scenario.policy().settle().limit().returns()) {
            movedAt = ready.isEmpty() ? scheduler.now() : movedAt; // Nothing was waiting until now.
            ready.put(isQuorum() ? returnedPlaces++ : entry.place, entry);
            return;
        }
        // A message that a worker has given up was judged then. A crash before it is settled changes nothing.
        Violation.unless(
                message.givenUp || message.kills() || (scenario.hasOldLimit() && starved.getAsBoolean()),
                "a healthy message reached the delivery limit",
                handout);
        message.dead = true;
    }
}
