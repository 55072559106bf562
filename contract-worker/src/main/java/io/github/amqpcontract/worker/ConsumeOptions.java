package io.github.amqpcontract.worker;

import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.stream.OffsetCheckpoint;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a source is consumed. {@link #orderedBy} and {@link #handlerTimeout} belong to the source. The rest belong to its
 * queue, so sources that share one may not give them different values. Immutable.
 *
 * @param <T> the payload
 */
public final class ConsumeOptions<T> {
    /** Stores a stream reader's progress. */
    @FunctionalInterface
    public interface OffsetWriter {
        void save(long offset) throws Exception;
    }

    final GivenOptions given;

    ConsumeOptions() {
        this(new GivenOptions());
    }

    private ConsumeOptions(GivenOptions given) {
        this.given = given;
    }

    /**
     * The most unacked deliveries, from 1 to 65,535. Default 10, or the concurrency if that is higher. More is faster,
     * and more is repeated after a crash.
     */
    public ConsumeOptions<T> prefetch(int deliveries) {
        return with(given -> given.prefetch = deliveries);
    }

    /** The most handlers at once; default 10, and 1 for batches and on a stream. It holds for all of a queue's partitions together. With 1, messages start in queue order. */
    public ConsumeOptions<T> concurrency(int handlers) {
        return with(given -> given.concurrency = handlers);
    }

    /** The broker prefers consumers with a higher priority while they have room. Default 0. */
    public ConsumeOptions<T> priority(int priority) {
        return argument("x-priority", priority);
    }

    /** What the broker's management pages call this consumer. The default is random. After a pause it may have a number added. */
    public ConsumeOptions<T> consumerTag(String tag) {
        return with("consumerTag", tag != null, given -> given.consumerTag = tag);
    }

    /** Keeps all other consumers off a classic queue. The start fails if it has one already. */
    public ConsumeOptions<T> exclusive() {
        return with(given -> given.exclusive = true);
    }

    /** Passes any argument to {@code basic.consume}. */
    public ConsumeOptions<T> argument(String name, Object value) {
        return with("argument " + name, name != null && value != null, given -> given.arguments.put(name, value));
    }

    /**
     * Messages with equal keys run one at a time, in queue order, while other keys run in parallel. A retry waits in the
     * worker and holds up only its key. All null keys are one key. Among several workers, order needs a single active
     * consumer.
     */
    @SuppressWarnings("unchecked") // it only ever gets its own source's payloads
    public ConsumeOptions<T> orderedBy(Function<? super T, ? extends @Nullable Object> key) {
        return with("orderedBy", key != null, given -> given.orderedBy = payload -> key.apply((T) payload));
    }

    /**
     * A handler that takes longer is interrupted and abandoned, and its attempt counts as a retryable failure. Whatever
     * it returns later is ignored. Default none.
     */
    public ConsumeOptions<T> handlerTimeout(Duration timeout) {
        return with("handlerTimeout", timeout != null, given -> given.handlerTimeout = timeout);
    }

    /**
     * A batch runs when it has this many messages, up to 5,000, or when its first has waited this long. Default 100 and one
     * second. The prefetch is at least one batch, and by default one more than can run at once.
     */
    public ConsumeOptions<T> batch(int size, Duration longestWait) {
        return with("batch", longestWait != null, given -> given.batch = new FlowPolicy.Batch(size, longestWait));
    }

    /**
     * At most this many handler starts in any such period, for this queue in this worker. A batch is one start. The prefetch
     * is lowered if it would hold a message for more than half of the {@link #ackTimeout}. Default none.
     */
    public ConsumeOptions<T> rateLimit(int starts, Duration period) {
        return with("rateLimit", period != null, given -> given.rateLimit = new FlowPolicy.Rate(starts, period));
    }

    /**
     * A circuit breaker. After this many retries, postponements or throws in a row, the queue tries one message in each such
     * period, until one succeeds. No message uses an attempt meanwhile, and the worker's health says why they wait. Default none.
     */
    public ConsumeOptions<T> pauseOnFailures(int failures, Duration every) {
        return with(
                "pauseOnFailures",
                every != null,
                given -> given.pauseOnFailures = new FlowPolicy.Breaker(failures, every));
    }

    /**
     * Runs each time that a per-instance queue is back after an outage, in which it missed what was published. By then it
     * collects messages again, and its handlers get them once this has returned. A cache would clear itself here.
     */
    public ConsumeOptions<T> onMissed(Runnable listener) {
        return with("onMissed", listener != null, given -> given.onMissed = listener);
    }

    /** While this many abandoned handlers are still running, the queue starts no more. Default 100. */
    public ConsumeOptions<T> maxAbandoned(int threads) {
        return with(given -> given.maxAbandoned = threads);
    }

    /**
     * Tells the worker the broker's {@code consumer_timeout}, which it cannot ask for. A delivery that has waited for half of
     * it is handed back and taken again. Default: the queue's {@code x-consumer-timeout}, or else 30 minutes.
     */
    public ConsumeOptions<T> ackTimeout(Duration timeout) {
        return with("ackTimeout", timeout != null, given -> given.ackTimeout = timeout);
    }

    /** Where on a stream to begin, unless a checkpoint knows better. Default {@link StreamPosition#first()}. */
    public ConsumeOptions<T> startAt(StreamPosition position) {
        return with("startAt", position != null, given -> given.startAt = position);
    }

    /**
     * Lets a stream's reader resume. {@code load} gives the offset of its last finished message, if any, and is asked
     * before each subscription. {@code save} gets each offset once it is handled, dead-lettered or dropped; if that
     * throws, reading goes on, and a restart repeats more.
     */
    public ConsumeOptions<T> checkpoint(Callable<OptionalLong> load, OffsetWriter save) {
        return with(
                "checkpoint",
                load != null && save != null,
                given -> given.checkpoint = new OffsetCheckpoint(load, save));
    }

    private ConsumeOptions<T> with(String option, boolean hasValue, Consumer<GivenOptions> change) {
        return with(hasValue ? change : given -> given.nulls.add(option));
    }

    private ConsumeOptions<T> with(Consumer<GivenOptions> change) {
        GivenOptions changed = new GivenOptions();
        change.accept(changed);
        return new ConsumeOptions<>(changed.over(given));
    }
}
