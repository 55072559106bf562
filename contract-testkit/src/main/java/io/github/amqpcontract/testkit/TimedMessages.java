package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.DelayLevels;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Knows which retries and delayed messages have entered a {@link WaitingRoom}, and when each is due. The broker moves them by
 * itself, so only this can tell that one is due and has not arrived yet. The monitor guards the entries.
 */
final class TimedMessages {
    /** One that was due this long ago has long left, and need not be remembered. */
    private static final long FORGOTTEN_NANOS = TimeUnit.MINUTES.toNanos(5);

    /** {@code due} is a {@link System#nanoTime()}. */
    record Entry(Optional<String> messageId, long due) {}

    /** By what a message is addressed to: the wait queue, or the levels' entrance. */
    private final Map<String, WaitingRoom> rooms = new ConcurrentHashMap<>();

    private final Map<String, Deque<Entry>> entries = new HashMap<>();

    void learn(Topology topology) {
        Map<String, String> targets = new HashMap<>();
        topology.contractQueues()
                .forEach(queue -> queue.waitQueueNames().forEach(name -> targets.put(name, queue.name())));
        for (Queue queue : topology.queues()) {
            String target = targets.get(queue.name());
            if (target != null && queue.arguments().get(Arguments.MESSAGE_TTL) instanceof Number ttl) {
                rooms.put(
                        queue.name(),
                        new WaitingRoom.OfRetries(queue.name(), target, Duration.ofMillis(ttl.longValue())));
            }
        }
        for (Route<?> route : topology.routes()) {
            DelayLevels.of(route)
                    .ifPresent(levels -> rooms.compute(
                            levels.entrance(),
                            (name, known) -> known instanceof WaitingRoom.OfDelays shared
                                    ? shared.with(levels)
                                    : new WaitingRoom.OfDelays(List.of(levels))));
        }
    }

    /** Gives what to run once the broker has confirmed the message. */
    Runnable entering(Encoded message) {
        String address = message.exchange().isEmpty() ? message.routingKey() : message.exchange();
        WaitingRoom room = rooms.get(address);
        if (room == null) {
            return () -> {};
        }
        Entry entry =
                new Entry(message.messageId(), System.nanoTime() + TimeUnit.NANOSECONDS.convert(room.waitOf(message)));
        return () -> add(address, entry);
    }

    private synchronized void add(String address, Entry entry) {
        Deque<Entry> line = entries.computeIfAbsent(address, none -> new ArrayDeque<>());
        while (!line.isEmpty() && System.nanoTime() - line.element().due() > FORGOTTEN_NANOS) {
            line.remove();
        }
        line.add(entry);
    }

    Map<String, WaitingRoom> rooms() {
        return Map.copyOf(rooms);
    }

    /** In the order in which they entered. */
    synchronized List<Entry> entries(String address) {
        return List.copyOf(entries.getOrDefault(address, new ArrayDeque<>()));
    }

    synchronized void forget(String address, List<Entry> gone) {
        entries.getOrDefault(address, new ArrayDeque<>()).removeAll(Set.copyOf(gone));
    }

    /** A line for each room that still has messages which are due. */
    List<String> overdue(QueueGauge gauge) {
        List<String> lines = new ArrayList<>();
        rooms.forEach((address, room) -> {
            long now = System.nanoTime();
            List<Entry> all = entries(address);
            Predicate<Entry> isDue = entry -> now - entry.due() >= 0;
            List<Entry> due = (room.keepsOrder()
                            ? all.stream().takeWhile(isDue)
                            : all.stream().filter(isDue))
                    .toList();
            if (due.isEmpty()) {
                return;
            }
            long latest = due.stream().mapToLong(Entry::due).max().orElseThrow();
            if (gauge.holdAtMost(room.queues(), all.size() - due.size()) && gauge.hasSeenMovesUpTo(latest)) {
                forget(address, due);
            } else {
                lines.add("\"" + address + "\": a retry or delayed message is due, and has not reached its queue");
            }
        });
        return lines;
    }
}
