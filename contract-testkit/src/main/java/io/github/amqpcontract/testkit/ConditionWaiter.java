package io.github.amqpcontract.testkit;

import static java.util.stream.Collectors.joining;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.Text;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for conditions, and says what the queues hold when one does not come. Thread-safe. */
final class ConditionWaiter {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(25);
    private static final int LETTERS_SHOWN = 10;

    private final DirectConnection direct;
    private final Supplier<List<String>> queues;
    private final Predicate<String> holdsDeadLetters;
    private volatile Duration timeout = Duration.ofSeconds(30);

    ConditionWaiter(DirectConnection direct, Supplier<List<String>> queues, Predicate<String> holdsDeadLetters) {
        this.direct = direct;
        this.queues = queues;
        this.holdsDeadLetters = holdsDeadLetters;
    }

    Duration timeout() {
        return timeout;
    }

    void timeout(Duration timeout) {
        this.timeout = timeout;
    }

    void until(BooleanSupplier condition, Supplier<String> expected) {
        until(
                condition,
                LONGEST_PAUSE,
                waited -> failure("Waited " + waited.toMillis() + " ms for " + expected.get() + "."));
    }

    /** {@code gaveUp} is given the timeout. */
    void until(BooleanSupplier condition, Duration longestPause, Function<Duration, AssertionError> gaveUp) {
        Duration limit = timeout;
        long start = System.nanoTime();
        for (long pause = 2; !condition.getAsBoolean(); pause = Math.min(2 * pause, longestPause.toMillis())) {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
                throw gaveUp.apply(limit);
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                AssertionError soFar = gaveUp.apply(Duration.ofNanos(System.nanoTime() - start));
                Thread.currentThread().interrupt();
                throw new AssertionError("Interrupted while waiting. " + soFar.getMessage(), e);
            }
        }
    }

    AssertionError failure(String problem) {
        return failure(problem, List.of());
    }

    AssertionError failure(String problem, List<String> details) {
        String text = Text.printable(problem)
                + details.stream().map(line -> "\n  " + Text.printable(line)).collect(joining());
        try {
            String report = queues.get().stream().sorted().map(this::describe).collect(joining());
            return new AssertionError(text + (report.isEmpty() ? "\nThere are no queues." : "\nQueues:" + report));
        } catch (RuntimeException | AssertionError unreadable) {
            return new AssertionError(text + "\nThe queues could not be read.", unreadable);
        }
    }

    private String describe(String queue) {
        long depth = direct.depth(queue).orElse(0L);
        var lines = new StringBuilder("\n  " + Text.printable(queue) + ": " + depth + " ready");
        if (depth > 0 && holdsDeadLetters.test(queue)) {
            for (Encoded message : direct.peek(queue, LETTERS_SHOWN)) {
                lines.append("\n    ")
                        .append(Text.printable(message.messageId().orElse("no id") + ": "
                                + DeadLetter.of(message).reason()));
            }
        }
        return lines.toString();
    }
}
