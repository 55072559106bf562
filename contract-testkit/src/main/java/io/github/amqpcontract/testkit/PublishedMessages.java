package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.routing.RouteAddress;
import io.github.amqpcontract.wire.DelayHeaders;
import io.github.amqpcontract.wire.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The messages that a test and its services have published, in the order in which the publishes began. Thread-safe. */
final class PublishedMessages {
    private static final int MOST_MESSAGES = 100_000;
    private static final int MOST_MEGABYTES = 32;

    private static final class Entry {
        final Encoded message;
        final boolean unchecked;
        volatile boolean confirmed;

        Entry(Encoded message, boolean unchecked) {
            this.message = message;
            this.unchecked = unchecked;
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private long bytes;
    private boolean overflowed;

    /**
     * Gives what to run once the broker has confirmed it.
     *
     * @param unchecked whether the test made its bytes, perhaps in order to break the schema
     */
    synchronized Runnable add(Encoded message, boolean unchecked) {
        // Every retry, dead letter and replay names the key that its original had.
        if (overflowed || message.headers().containsKey(Names.ORIGINAL_KEY)) {
            return () -> {};
        }
        Entry entry = new Entry(message, unchecked);
        entries.add(entry);
        bytes += message.bodySize();
        if (entries.size() > MOST_MESSAGES || bytes > (long) MOST_MEGABYTES << 20) {
            entries.clear();
            overflowed = true;
        }
        return () -> entry.confirmed = true;
    }

    synchronized void forget() {
        entries.clear();
        bytes = 0;
        overflowed = false;
    }

    /** A message whose key is exactly that of one of the {@code others} belongs to that route, whatever else matches it. */
    <T> List<T> of(Route<T> route, Schema<T> reader, List<Route<?>> others) {
        RouteAddress address = RouteAddress.of(route);
        Set<String> taken = others.stream()
                .filter(other -> other.exchange().name().equals(address.exchange()))
                .map(Route::routingKey)
                .filter(key -> !key.equals(route.routingKey()))
                .collect(Collectors.toSet());
        List<T> payloads = new ArrayList<>();
        for (Entry entry : confirmed()) {
            Encoded message = DelayHeaders.asIfUndelayed(entry.message);
            if (address.matches(message) && !taken.contains(message.routingKey())) {
                Result<T, ValidationError> payload = reader.decode(message);
                if (payload.isOk() || !entry.unchecked) {
                    payloads.add(payload.getOrThrow());
                }
            }
        }
        return List.copyOf(payloads);
    }

    private synchronized List<Entry> confirmed() {
        if (overflowed) {
            throw new AssertionError("This test has published more than the " + MOST_MESSAGES + " messages or "
                    + MOST_MEGABYTES + " MB that the testkit keeps. Use tap(), or call forgetPublished() in between.");
        }
        return entries.stream().filter(entry -> entry.confirmed).toList();
    }
}
