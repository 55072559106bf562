package io.github.amqpcontract.client.watch;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Topology;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One test's view of the services that this JVM has on its virtual host. A service looks its virtual host up once, so a test
 * need not hand anything to it. Outside tests it finds nothing, and pays only for a null check. Thread-safe.
 */
public final class Watch implements AutoCloseable {
    private static final Map<String, Watch> BY_VIRTUAL_HOST = new ConcurrentHashMap<>();

    /** The testkit's side. It is called from any thread, and must not block. */
    public interface Listener {
        /** A service with this topology is about to connect. */
        void starting(Topology topology);

        /** A publish has begun. What this returns is run if the broker confirms it. */
        Runnable publishing(Encoded message);
    }

    private final String virtualHost;
    private final Listener listener;
    private final Set<Object> members = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final CopyOnWriteArrayList<Participant> queues = new CopyOnWriteArrayList<>();
    private final Map<Long, String> underWay = new ConcurrentHashMap<>();
    private final AtomicLong begun = new AtomicLong();
    private volatile Duration skipped = Duration.ZERO;

    private Watch(String virtualHost, Listener listener) {
        this.virtualHost = virtualHost;
        this.listener = listener;
    }

    /** Watches the services that are built from now on. No other broker may have a virtual host of this name. */
    public static Watch open(String virtualHost, Listener listener) {
        Watch watch = new Watch(virtualHost, listener);
        BY_VIRTUAL_HOST.put(virtualHost, watch);
        return watch;
    }

    /** Null unless a test is watching. */
    public static @Nullable Watch on(String virtualHost) {
        return BY_VIRTUAL_HOST.get(virtualHost);
    }

    // What services tell it.

    public void starting(Object builder, Topology topology) {
        admit(builder);
        listener.starting(topology);
    }

    /** Those who {@linkplain Enrolment#follow follow} this client or builder now take part too. */
    public void admit(Object member) {
        members.add(member);
    }

    /** Adds one queue of a worker, unless it is there already. */
    public void join(Participant queue) {
        queues.addIfAbsent(queue);
    }

    public void leave(Participant queue) {
        queues.remove(queue);
    }

    /** Gives what to call in place of {@code report}. The publish counts as under way until that has returned. */
    public <O> Consumer<O> publishing(Encoded message, Predicate<O> confirmed, Consumer<O> report) {
        long ticket = begin("a publish to exchange \"" + message.exchange() + "\" with key \"" + message.routingKey()
                + "\" is unconfirmed");
        Runnable onConfirm = listener.publishing(message);
        return outcome -> {
            try {
                if (confirmed.test(outcome)) {
                    onConfirm.run();
                }
                report.accept(outcome);
            } finally {
                underWay.remove(ticket);
            }
        };
    }

    /** Gives a future in place of this one, which counts as under way until the callbacks on it have run. */
    public <T> CompletableFuture<T> until(CompletableFuture<T> started, String what) {
        long ticket = begin(what);
        CompletableFuture<T> given = new CompletableFuture<>();
        var unusedEnd = started.whenComplete((value, failure) -> {
            pass(value, failure, given);
            underWay.remove(ticket);
        });
        // The caller may cancel it or give it a timeout.
        var unusedCancel = given.whenComplete((value, failure) -> pass(value, failure, started));
        return given;
    }

    private static <T> void pass(T value, @Nullable Throwable failure, CompletableFuture<T> to) {
        if (failure == null) {
            to.complete(value);
        } else {
            to.completeExceptionally(failure);
        }
    }

    private long begin(String what) {
        long ticket = begun.incrementAndGet();
        underWay.put(ticket, what);
        return ticket;
    }

    // What the testkit asks.

    /** The workers' queues come first, because they answer from memory. */
    public List<Participant> participants() {
        return Stream.concat(queues.stream(), Enrolment.following(members)).toList();
    }

    /** The publishes and calls that have not ended. */
    public List<String> underWay() {
        return List.copyOf(underWay.values());
    }

    /** How many publishes and calls have begun so far. */
    public long begun() {
        return begun.get();
    }

    /** How far the test's time is ahead of the real one. */
    public Duration skipped() {
        return skipped;
    }

    /** Only notes it. The participants have to be told as well. */
    public synchronized void skip(Duration time) {
        skipped = skipped.plus(time);
    }

    @Override
    public void close() {
        BY_VIRTUAL_HOST.remove(virtualHost, this);
    }
}
