package io.github.amqpcontract.worker.settle;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.wire.AcceptedQueues;
import io.github.amqpcontract.worker.settle.Decision.Action;
import java.time.Duration;

/**
 * The one place that decides what becomes of a queue's deliveries. Each {@code chance} is a number from 0 up to 1, for
 * the jitter.
 *
 * @param countsRequeues whether retries are requeues, counted by the broker. A TypeScript worker retries at once on a
 *     quorum queue in that way, and on such a queue we do too, so that the two kinds of worker spend one budget.
 */
public record SettlePolicy(Queue queue, DeliveryLimit limit, boolean countsRequeues) {
    /** About seven seconds. A handler that runs out of memory for longer than that does so because of its message. */
    private static final int MOST_SHORTAGES = 8;

    public static SettlePolicy of(Topology topology, Queue queue) {
        String name = queue.partitions().isEmpty()
                ? queue.name()
                : queue.partitions().get(0).name();
        Queue declared = topology.queues().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(queue);
        return new SettlePolicy(queue, DeliveryLimit.of(declared), AcceptedQueues.countsRequeues(topology, queue));
    }

    public SettlePolicy withLimit(DeliveryLimit known) {
        return new SettlePolicy(queue, known, countsRequeues);
    }

    /** Whether the retry of a delivery that has come back this often is a requeue. Past half of a tight limit it is a copy. */
    public boolean requeues(int returns) {
        return countsRequeues && (limit.returns() > queue.retry().maxRetries() || returns < limit.returns() / 2);
    }

    /** Whether requeued retries alone can bring a message near the limit. */
    public boolean needsTheLimitForRetries() {
        int retries = queue.retry().maxRetries();
        return countsRequeues && limit.returns() > retries && limit.isRising(retries);
    }

    /** How many of a delivery's returns may have been retries. */
    public int requeuedRetries(int returns) {
        return countsRequeues ? Math.min(returns, queue.retry().maxRetries()) : 0;
    }

    /** The attempt that a delivery is at when it arrives. */
    public int firstAttempt(int retries, int returns) {
        return queue.isStream() ? 1 : (int) Math.min(1L + retries + (countsRequeues ? returns : 0), Integer.MAX_VALUE);
    }

    public Decision afterSuccess(AttemptOutcome outcome) {
        return outcome.reply() == null ? Decision.ACK : Decision.now(Action.REPLY);
    }

    public Decision afterFailure(AttemptOutcome.Failure failure, DeliveryHistory history, double chance) {
        Duration named = failure.delay();
        boolean inPlace = history.keepsPlace() || queue.isPerInstance();
        if (named != null && failure.kind() == FailureKind.POSTPONED) {
            return notYetDue(named, inPlace, history);
        }
        if (failure.kind() == FailureKind.POSTPONED
                || (failure.outOfMemory() && history.postponements() < MOST_SHORTAGES)) {
            return history.makesWay()
                    ? Decision.RENEW
                    : new Decision(Action.POSTPONE, Backoff.DEFAULT.after(history.postponements() + 1, chance));
        }
        Retry retry = queue.retry();
        if (failure.kind() != FailureKind.RETRYABLE || history.attempt() > retry.maxRetries()) {
            return Decision.now(queue.dropsPoison() ? Action.REJECT : Action.DEAD_LETTER);
        }
        if (named != null) {
            return new Decision(
                    inPlace ? Action.RETRY_IN_PLACE : hasWaitQueues() ? Action.RETRY_AFTER_WAIT : Action.RETRY_AT_BACK,
                    named);
        }
        Duration delay = delay(retry, history.attempt(), chance);
        if (inPlace) {
            return new Decision(Action.RETRY_IN_PLACE, delay);
        }
        if (!retry.delayAfter(history.attempt()).isZero()) {
            return new Decision(Action.RETRY_AFTER_WAIT, delay);
        }
        return Decision.now(requeues(history.returns()) ? Action.REQUEUE : Action.RETRY_AT_BACK);
    }

    /**
     * Decides once the broker has answered the copy or reply that an earlier decision called for. While a copy cannot be
     * placed its original stays in the worker, because handing that back would loop and use up its delivery limit.
     *
     * @param failures how many tries at this copy have failed before
     */
    public Decision afterPublish(Decision published, PublishResult result, int failures, double chance) {
        // A reply is not worth holding its request for: the caller has a timeout, and may be gone.
        if (result == PublishResult.CONFIRMED || published.action() == Action.REPLY) {
            return Decision.ACK;
        }
        if (published.action() == Action.WAIT_LONGER && result == PublishResult.IMPOSSIBLE) {
            return new Decision(Action.POSTPONE, published.delay());
        }
        if (published.action() == Action.RENEW) {
            return Decision.now(Action.POSTPONE);
        }
        if (result == PublishResult.IMPOSSIBLE) {
            return Decision.now(Action.REJECT);
        }
        // It may be that only this worker's progress can empty the queue.
        if (result == PublishResult.QUEUE_FULL && published.action() == Action.RETRY_AT_BACK) {
            return Decision.now(Action.RETRY_IN_PLACE);
        }
        return new Decision(Action.PUBLISH_AGAIN, Backoff.DEFAULT.after(failures + 1, chance));
    }

    /** With no wait queue it waits in the worker, where a copy now and then keeps it from the broker's ack timeout. */
    private Decision notYetDue(Duration left, boolean inPlace, DeliveryHistory history) {
        if (!inPlace && hasWaitQueues()) {
            return new Decision(Action.WAIT_LONGER, left);
        }
        return !inPlace && (history.makesWay() || history.postponements() > 0)
                ? Decision.RENEW
                : new Decision(Action.POSTPONE, left);
    }

    private boolean hasWaitQueues() {
        return !queue.retry().delayAfter(1).isZero();
    }

    private static Duration delay(Retry retry, int attempt, double chance) {
        double spread = retry.delayAfter(attempt).toMillis() * (retry.hasJitter() ? 0.5 + chance : 1);
        return Duration.ofMillis(
                (long) Math.min(spread, (double) retry.maxDelay().toMillis()));
    }

    /** The most that one message's retries can wait in all. */
    public static Duration longestWait(Retry retry) {
        Duration total = Duration.ZERO;
        Duration last = delay(retry, retry.maxRetries(), 1);
        for (int attempt = 1; attempt <= retry.maxRetries(); attempt++) {
            Duration delay = delay(retry, attempt, 1);
            if (delay.equals(last)) {
                return total.plus(delay.multipliedBy(retry.maxRetries() - attempt + 1L));
            }
            total = total.plus(delay);
        }
        return total;
    }
}
