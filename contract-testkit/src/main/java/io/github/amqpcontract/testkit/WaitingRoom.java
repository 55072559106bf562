package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Queues in which the broker keeps messages until their time: one wait queue of retries, or one exchange's delay levels. */
sealed interface WaitingRoom {
    /** In the order in which a message passes them. */
    List<String> queues();

    /** Whether a message that is due still waits for those that came before it. */
    boolean keepsOrder();

    /** How long a message has to wait that enters now. */
    Duration waitOf(Encoded message);

    /** The message as it leaves, addressed to where it is going. */
    Encoded leaving(Encoded waiting);

    /** The message as it enters again, to wait for this long. */
    Encoded returning(Encoded waiting, Duration left);

    /** {@code target} is the queue that the retries go back to. */
    record OfRetries(String name, String target, Duration ttl) implements WaitingRoom {
        @Override
        public List<String> queues() {
            return List.of(name);
        }

        @Override
        public boolean keepsOrder() {
            return true;
        }

        @Override
        public Duration waitOf(Encoded message) {
            return message.expiration().filter(time -> time.compareTo(ttl) < 0).orElse(ttl);
        }

        @Override
        public Encoded leaving(Encoded waiting) {
            return WaitingMessages.undelivered(waiting)
                    .to("", target)
                    .expiration(null)
                    .removeHeader(Names.NOT_BEFORE)
                    .mandatory(true)
                    .build();
        }

        @Override
        public Encoded returning(Encoded waiting, Duration left) {
            return WaitingMessages.undelivered(waiting)
                    .to("", name)
                    .expiration(Duration.ofMillis(Math.max(1, Math.min(left.toMillis(), ttl.toMillis()))))
                    .mandatory(true)
                    .build();
        }
    }

    /** The routes share their levels, of which each has as many as its longest delay needs. */
    record OfDelays(List<DelayLevels> routes) implements WaitingRoom {
        OfDelays with(DelayLevels route) {
            return new OfDelays(
                    Stream.concat(routes.stream(), Stream.of(route)).distinct().toList());
        }

        @Override
        public List<String> queues() {
            List<String> names = new ArrayList<>();
            mostLevels().waitingQueues().forEach(level -> names.add(0, level.name()));
            routes.stream().map(route -> route.dueQueue().name()).distinct().forEach(names::add);
            return names;
        }

        @Override
        public boolean keepsOrder() {
            return false;
        }

        @Override
        public Duration waitOf(Encoded message) {
            Instant now = Instant.now();
            return Duration.between(now, DelayHeaders.due(message).orElse(now));
        }

        @Override
        public Encoded leaving(Encoded waiting) {
            return WaitingMessages.due(waiting);
        }

        @Override
        public Encoded returning(Encoded waiting, Duration left) {
            Instant now = Instant.now();
            Encoded.Builder sooner =
                    waiting.toBuilder().header(DelayHeaders.DUE, now.plus(left).toEpochMilli());
            return mostLevels().reentry(sooner.build(), now);
        }

        private DelayLevels mostLevels() {
            return routes.stream()
                    .max(Comparator.comparingInt(DelayLevels::count))
                    .orElseThrow();
        }
    }
}
