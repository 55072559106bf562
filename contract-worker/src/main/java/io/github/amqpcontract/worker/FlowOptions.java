package io.github.amqpcontract.worker;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks the options for batches, the rate limit and the breaker, and works out the prefetch that they call for. */
final class FlowOptions {
    static final FlowPolicy.Batch DEFAULT_BATCH = new FlowPolicy.Batch(100, Duration.ofSeconds(1));

    private static final int LARGEST_BATCH = 5_000;
    private static final int MOST_STARTS = 1_000_000;
    private static final Duration LONGEST_PERIOD = Duration.ofDays(31);

    private FlowOptions() {}

    static void check(String source, GivenOptions given, OptionProblems found) {
        if (given.batch != null) {
            check(source + "batch", given.batch, found);
        }
        if (given.rateLimit != null) {
            check(source + "rateLimit", given.rateLimit, found);
        }
        if (given.pauseOnFailures != null) {
            check(source + "pauseOnFailures", given.pauseOnFailures, found);
        }
    }

    private static void check(String option, FlowPolicy.Batch batch, OptionProblems found) {
        found.require(
                batch.size() >= 1 && batch.size() <= LARGEST_BATCH,
                option,
                "has the size " + batch.size() + ". Give 1 to 5000.");
        found.require(
                !batch.longestWait().isNegative(), option, "waits " + batch.longestWait() + ". Give zero or more.");
    }

    private static void check(String option, FlowPolicy.Rate rate, OptionProblems found) {
        found.require(
                rate.starts() >= 1 && rate.starts() <= MOST_STARTS,
                option,
                "allows " + rate.starts() + " starts. Give 1 to 1000000.");
        checkPeriod(option, rate.period(), found);
    }

    private static void check(String option, FlowPolicy.Breaker breaker, OptionProblems found) {
        found.require(
                breaker.failures() >= 1, option, "pauses after " + breaker.failures() + " failures. Give 1 or more.");
        checkPeriod(option, breaker.every(), found);
    }

    private static void checkPeriod(String option, Duration period, OptionProblems found) {
        found.require(
                period.compareTo(Duration.ofMillis(1)) >= 0 && period.compareTo(LONGEST_PERIOD) <= 0,
                option,
                "has the period " + period + ". Give 1 ms to 31 days.");
    }

    /** False if they do not, or if any option is mistaken by itself. */
    static boolean fitTogether(String label, Queue queue, FlowPolicy flow, OptionProblems found) {
        if (!found.list().isEmpty()) {
            return false;
        }
        FlowPolicy.Batch batch = flow.batch();
        Duration half = flow.ackTimeout().dividedBy(2);
        found.require(
                batch == null || !queue.isStream(),
                label,
                "has a batch handler, but a stream is read one message at a time, so that its offset is exact. Use handle().");
        found.require(
                batch == null || batch.longestWait().compareTo(half) <= 0,
                label + " batch",
                "waits for more than half of the broker's ack timeout of "
                        + flow.ackTimeout().toSeconds() + " s. Shorten the wait.");
        found.require(
                flow.startsWhileHeld() >= queue.partitions().size(),
                label + " rateLimit",
                "could not start a message of each partition in half of the broker's ack timeout. Raise it, or use fewer partitions.");
        return found.list().isEmpty();
    }

    /** For each consumer. {@code given} is null unless an option names it. */
    static int prefetch(
            Queue queue, FlowPolicy flow, boolean ordered, @Nullable Integer given, int concurrency, int least) {
        FlowPolicy.Batch batch = flow.batch();
        long wanted;
        if (given != null) {
            wanted = Math.max(given, batch == null ? 1 : batch.size());
        } else {
            wanted = batch == null ? Math.max(least, concurrency) : batch.size() * (concurrency + 1L);
        }
        long useful = flow.usefulPrefetch(Math.max(1, queue.partitions().size()), ordered);
        return (int) Math.min(Math.min(wanted, useful), ConsumePolicy.MAX_PREFETCH);
    }
}
