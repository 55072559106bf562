package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.sensitive.ShownException;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.Text;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.handle.Thrown;
import io.github.amqpcontract.worker.inspect.QueueCondition;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Decision;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the worker logs about one queue. It uses only calls that SLF4J 1.7 has. */
final class QueueLog {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final int FAILURES_IN_A_PERIOD = 20;
    private static final int LONGEST_EXCEPTION_TEXT = 4_096;
    private static final Duration PERIOD = Duration.ofSeconds(30);

    private final Queue queue;
    private final QueuePlan plan;
    private final LogAllowance givenUp;

    private volatile String lastReason = "";
    private volatile boolean warnedOfRenewals;

    QueueLog(QueuePlan plan) {
        this.plan = plan;
        this.queue = plan.queue();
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
        if (!decision.givesUp() && !LOG.isDebugEnabled()) {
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
            String line = what + " " + message + " on " + message.channel.queue + " after attempt " + attempt + ": "
                    + Text.printable(MessageCopy.lastError(failure.error().reason()));
            try {
                log(
                        decision.givesUp(),
                        line,
                        failure.error().cause().map(QueueLog::loggable).orElse(null));
            } catch (RuntimeException unprintable) {
                log(decision.givesUp(), line + "; its exception cannot be printed", null);
            }
        };
    }

    /** An exception's text often quotes the message, which must not be able to forge log lines. */
    private static Throwable loggable(Throwable cause) {
        return ShownException.of(cause, text -> Text.printable(Text.cut(text, LONGEST_EXCEPTION_TEXT)));
    }

    private static void log(boolean warn, String line, @Nullable Throwable cause) {
        if (warn) {
            LOG.warn(line, cause);
        } else {
            LOG.debug(line, cause);
        }
    }

    void timedOut(ReceivedMessage message, AttemptOutcome.Failure failure) {
        LOG.warn(
                "Taking back {} on {}: {}",
                message,
                message.channel.queue,
                failure.error().reason());
    }

    void renewalRefused(ReceivedMessage message, String why) {
        if (!warnedOfRenewals) {
            warnedOfRenewals = true;
            LOG.warn(
                    "Cannot send {} to the back of {}, where it would make way for others and start its delivery count"
                            + " afresh. See that the queue has room, and that the worker may write to amq.default: {}",
                    message,
                    queue,
                    Text.printable(why));
        }
    }

    /** An outage is logged at its start and at its end, however many messages it holds up. */
    void conditionChanged(@Nullable QueueCondition before, @Nullable QueueCondition now) {
        if (now != null) {
            Queue where = plan.consumed(now.partition());
            String cause = printable(now);
            switch (now.kind()) {
                case NOT_CONSUMING -> LOG.warn("Not consuming {}; trying again: {}", where, cause);
                case HOLDING, DEGRADED -> LOG.warn("Holding messages and trying again: {}: {}", where, cause);
                case BLOCKED -> LOG.warn("No handler can start on {}: {}", where, cause);
            }
        } else if (before != null) {
            switch (before.kind()) {
                case NOT_CONSUMING -> LOG.info("Consuming {} again", queue);
                case HOLDING, DEGRADED -> LOG.info("No longer holding messages of {}", queue);
                case BLOCKED -> LOG.info("Handlers can start again on {}", queue);
            }
        }
    }

    /** Whether one line does for both. An outage goes back and forth between holding some messages and all. */
    static boolean readAlike(QueueCondition.Kind one, QueueCondition.Kind other) {
        Set<QueueCondition.Kind> holding = Set.of(QueueCondition.Kind.HOLDING, QueueCondition.Kind.DEGRADED);
        return one == other || (holding.contains(one) && holding.contains(other));
    }

    static String printable(QueueCondition condition) {
        return Text.printable(Text.cut(condition.cause(), 1_024));
    }

    void listenerThrew(Throwable thrown) {
        LOG.warn("An onSettled listener threw {}", Text.printable(Thrown.describe(thrown)));
    }
}
