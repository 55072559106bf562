package io.github.amqpcontract;

import io.github.amqpcontract.wire.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a queue does after a retryable failure. N retries make N + 1 attempts. Immutable. */
public final class Retry {
    private static final int MAX_WAIT_QUEUES = 64;

    private enum Mode {
        MISSING,
        NONE,
        IMMEDIATE_REQUEUE,
        TTL_BACKOFF
    }

    private record Spec(Mode mode, int maxRetries, long initial, long max, double multiplier, boolean jitter) {}

    static final Retry MISSING = undelayed(Mode.MISSING, 0);

    private final Spec spec;

    private Retry(Spec spec) {
        this.spec = spec;
    }

    /** The first failure is final. */
    public static Retry none() {
        return undelayed(Mode.NONE, 0);
    }

    /** Three retries, each put at the back of the queue at once. */
    public static Retry immediateRequeue() {
        return undelayed(Mode.IMMEDIATE_REQUEUE, 3);
    }

    /** Three retries that wait on the broker: 1 s, doubling to at most 30 s, with jitter. */
    public static Retry ttlBackoff() {
        return new Retry(new Spec(Mode.TTL_BACKOFF, 3, 1_000, 30_000, 2, true));
    }

    private static Retry undelayed(Mode mode, int maxRetries) {
        return new Retry(new Spec(mode, maxRetries, 0, 0, 1, false));
    }

    public Retry maxRetries(int retries) {
        return new Retry(new Spec(spec.mode, retries, spec.initial, spec.max, spec.multiplier, spec.jitter));
    }

    /** The wait before the first retry. At least 1 ms. */
    public Retry initialDelay(Duration delay) {
        return delays(Arguments.millis(delay), spec.max, spec.multiplier, spec.jitter);
    }

    /** The longest wait, jitter included. */
    public Retry maxDelay(Duration delay) {
        return delays(spec.initial, Arguments.millis(delay), spec.multiplier, spec.jitter);
    }

    /** How much longer each wait is than the last. At least 1. */
    public Retry multiplier(double multiplier) {
        return delays(spec.initial, spec.max, multiplier, spec.jitter);
    }

    /** Whether each wait is spread between half and one and a half times its length. */
    public Retry jitter(boolean jitter) {
        return delays(spec.initial, spec.max, spec.multiplier, jitter);
    }

    private Retry delays(long initial, long max, double multiplier, boolean jitter) {
        return new Retry(new Spec(spec.mode, spec.maxRetries, initial, max, multiplier, jitter));
    }

    public int maxRetries() {
        return spec.maxRetries;
    }

    /** The wait after that attempt (from 1) has failed, before jitter. Zero unless this is a backoff. */
    public Duration delayAfter(int attempt) {
        return Duration.ofMillis(
                (long) Math.min(spec.initial * Math.pow(spec.multiplier, attempt - 1.0), (double) spec.max));
    }

    public Duration maxDelay() {
        return Duration.ofMillis(spec.max);
    }

    public double multiplier() {
        return spec.multiplier;
    }

    public boolean hasJitter() {
        return spec.jitter;
    }

    /** One delay for each wait queue; stops just past the most that the check allows. */
    List<Long> distinctDelays() {
        List<Long> delays = new ArrayList<>();
        if (spec.mode != Mode.TTL_BACKOFF || !numberProblems().isEmpty()) {
            return delays;
        }
        for (long attempt = 1; attempt <= spec.maxRetries && delays.size() <= MAX_WAIT_QUEUES; ) {
            long delay = delayAfter((int) attempt).toMillis();
            delays.add(delay);
            attempt = firstAttemptAbove(delay, attempt);
        }
        return delays;
    }

    private long firstAttemptAbove(long delay, long from) {
        long low = from + 1;
        long high = spec.maxRetries + 1L;
        while (low < high) {
            long middle = (low + high) / 2;
            if (delayAfter((int) middle).toMillis() > delay) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    List<String> problems() {
        if (distinctDelays().size() > MAX_WAIT_QUEUES) {
            return List.of("its retries have over " + MAX_WAIT_QUEUES
                    + " different delays, and each needs a wait queue. Raise the multiplier or lower maxDelay.");
        }
        return numberProblems();
    }

    private List<String> numberProblems() {
        List<String> problems = new ArrayList<>();
        if (spec.maxRetries < 0 || spec.maxRetries == Integer.MAX_VALUE) {
            problems.add("maxRetries is " + spec.maxRetries + ". Give a count from 0 to 2,147,483,646.");
        }
        if (spec.mode == Mode.MISSING) {
            problems.add("its Retry is null. Declare the Retry above the queue.");
        } else if (spec.mode == Mode.NONE && !equals(none())) {
            problems.add("Retry.none() takes no settings. Use Retry.immediateRequeue() or Retry.ttlBackoff().");
        } else if (spec.mode == Mode.IMMEDIATE_REQUEUE && !equals(undelayed(spec.mode, spec.maxRetries))) {
            problems.add("Retry.immediateRequeue() does not wait. Use Retry.ttlBackoff() for delays.");
        } else if (spec.mode == Mode.TTL_BACKOFF) {
            if (spec.initial < 1) {
                problems.add("initialDelay is under 1 ms. Raise it, or use Retry.immediateRequeue().");
            }
            if (spec.max < spec.initial) {
                problems.add("maxDelay (" + spec.max + " ms) is below initialDelay (" + spec.initial
                        + " ms). Raise maxDelay.");
            }
            if (spec.max > Arguments.MAX_TTL_MILLIS / 2) {
                problems.add("maxDelay is over five years, more than the broker can wait. Lower it.");
            }
            if (!Double.isFinite(spec.multiplier) || spec.multiplier < 1) {
                problems.add("the retry multiplier is " + spec.multiplier + ". Give a finite number of at least 1.");
            }
        }
        return problems;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Retry that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return spec.hashCode();
    }

    @Override
    public String toString() {
        return switch (spec.mode) {
            case MISSING, NONE -> "none";
            case IMMEDIATE_REQUEUE -> "immediate-requeue(" + spec.maxRetries + " retries)";
            case TTL_BACKOFF ->
                "ttl-backoff(" + spec.maxRetries + " retries, " + spec.initial + " ms times " + spec.multiplier
                        + " up to " + spec.max + " ms" + (spec.jitter ? ", jitter)" : ")");
        };
    }
}
