package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.dispatch.QueueCondition;
import io.github.amqpcontract.worker.handle.Thrown;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the worker logs about one queue. It uses only calls that SLF4J 1.7 has. */
final class QueueLog {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final int FAILURES_IN_A_PERIOD = 20;
    private static final Duration PERIOD = Duration.ofSeconds(30);

    private final Queue queue;
    private final ConsumePolicy policy;
    private final LogAllowance givenUp;

    private volatile String lastReason = "";

    QueueLog(Queue queue, ConsumePolicy policy) {
        this.queue = queue;
        this.policy = policy;
        this.givenUp = new LogAllowance(
                FAILURES_IN_A_PERIOD,
                PERIOD,
                count -> LOG.warn(
                        "{} {} more messages on {}, which were not logged one by one. The last reason: {}",
                        queue.dropsPoison() ? "Dropped" : "Dead-lettered",
                        count,
                        queue,
                        Text.printable(MessageCopy.lastError(lastReason))));
    }

    /** Logs what has been held back. */
    void flush() {
        givenUp.endPeriod();
    }

    /** Null if there is nothing to log. */
    @Nullable
    Runnable failure(InFlightDelivery<ReceivedMessage> delivery, AttemptOutcome.Failure failure) {
        Decision decision = delivery.decision();
        if (failure.kind() == FailureKind.POSTPONED || (!decision.givesUp() && !LOG.isDebugEnabled())) {
            return null;
        }
        if (decision.givesUp() && !LOG.isDebugEnabled() && !givenUp.take()) {
            lastReason = failure.error().reason();
            return null;
        }
        String what = !decision.givesUp() ? "Retrying" : queue.dropsPoison() ? "Dropping" : "Dead-lettering";
        ReceivedMessage message = delivery.message();
        int attempt = delivery.attempt();
        return () -> {
            String line = what + " " + message + " on " + queue + " after attempt " + attempt + ": "
                    + Text.printable(MessageCopy.lastError(failure.error().reason()));
            try {
                log(
                        decision.givesUp(),
                        line,
                        failure.error().cause().map(LoggedCause::of).orElse(null));
            } catch (RuntimeException unprintable) {
                log(decision.givesUp(), line + "; its exception cannot be printed", null);
            }
        };
    }

    private static void log(boolean warn, String line, @Nullable Throwable cause) {
        if (warn) {
            LOG.warn(line, cause);
        } else {
            LOG.debug(line, cause);
        }
    }

    void timedOut(ReceivedMessage message, AttemptOutcome.Failure failure) {
        LOG.warn("Taking back {} on {}: {}", message, queue, failure.error().reason());
    }

    void nearsLimit(ReceivedMessage message, int returns) {
        int limit = policy.settle().limit().returns();
        LOG.warn(
                "{} has gone back to {} {} times, and the broker will dead-letter it if it goes back more than {} times. {}",
                message,
                queue,
                returns,
                limit,
                policy.keyed()
                        ? "A copy would lose its place in the order, so let a worker finish it before the next restart"
                        : "A copy would start that count afresh, but the broker did not take one: see that the queue has"
                                + " room, and that the worker may write to amq.default");
    }

    /** An outage is logged at its start and at its end, however many messages it holds up. */
    void conditionChanged(@Nullable QueueCondition before, @Nullable QueueCondition now) {
        if (now != null) {
            String cause = printable(now);
            switch (now.kind()) {
                case NOT_CONSUMING -> LOG.warn("Not consuming {}; trying again: {}", queue, cause);
                case HOLDING -> LOG.warn("Holding messages and trying again: {}: {}", queue, cause);
                case BLOCKED -> LOG.warn("No handler can start on {}: {}", queue, cause);
            }
        } else if (before != null) {
            switch (before.kind()) {
                case NOT_CONSUMING -> LOG.info("Consuming {} again", queue);
                case HOLDING -> LOG.info("No longer holding messages of {}", queue);
                case BLOCKED -> LOG.info("Handlers can start again on {}", queue);
            }
        }
    }

    static String printable(QueueCondition condition) {
        return Text.printable(Text.cut(condition.cause(), 1_024));
    }

    void listenerThrew(Throwable thrown) {
        LOG.warn("An onSettled listener threw {}", Text.printable(Thrown.describe(thrown)));
    }
}
