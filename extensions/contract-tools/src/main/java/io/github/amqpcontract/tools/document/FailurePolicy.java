package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;

/** Says on a queue's channel what becomes of a message that fails: in words, and in the TypeScript library's keys. */
final class FailurePolicy {
    private FailurePolicy() {}

    static void describe(Queue queue, ObjectNode channel) {
        Retry retry = queue.retry();
        channel.put(
                "description",
                "A " + queue.type() + " queue. A message that fails is " + retries(retry) + ending(queue) + ".");
        if (retry.maxRetries() > 0) {
            ObjectNode policy = channel.putObject("x-amqp-retry")
                    .put("mode", waits(retry) ? "ttl-backoff" : "immediate-requeue")
                    .put("maxRetries", retry.maxRetries());
            if (waits(retry)) {
                policy.put("initialDelayMs", retry.delayAfter(1).toMillis())
                        .put("maxDelayMs", retry.maxDelay().toMillis())
                        .put("backoffMultiplier", retry.multiplier())
                        .put("jitter", retry.hasJitter());
            }
        }
    }

    private static boolean waits(Retry retry) {
        return !retry.delayAfter(1).isZero();
    }

    private static String retries(Retry retry) {
        if (retry.maxRetries() == 0) {
            return "";
        }
        return "retried " + (retry.maxRetries() == 1 ? "once" : "up to " + retry.maxRetries() + " times")
                + (waits(retry) ? ", starting after " + retry.delayAfter(1).toMillis() + " ms" : " with no delay")
                + ", and then ";
    }

    private static String ending(Queue queue) {
        return queue.deadLetterExchange()
                .map(exchange -> "dead-lettered to " + exchange
                        + queue.deadLetterKey()
                                .map(key -> " with the key \"" + key + "\"")
                                .orElse(""))
                .orElse("discarded");
    }
}
