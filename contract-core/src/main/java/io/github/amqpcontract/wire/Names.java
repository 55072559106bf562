package io.github.amqpcontract.wire;

import java.util.UUID;

/** The names that messages and queues carry on the broker. Stored data depends on each: none may change. */
public final class Names {
    /** The number of failed attempts so far; 1 on the first retry. */
    public static final String RETRY_COUNT = "x-retry-count";

    public static final String LAST_ERROR = "x-last-error";

    /** Epoch milliseconds. */
    public static final String FIRST_FAILURE = "x-first-failure-timestamp";

    public static final String ORIGINAL_KEY = "x-original-routing-key";
    public static final String ORIGINAL_EXCHANGE = "x-original-exchange";
    public static final String ORIGINAL_USER = "x-original-user-id";

    /** The further keys that the message was routed by. Under its own name, that header would route a copy again. */
    public static final String ORIGINAL_CC = "x-amqp-contract-original-cc";

    /** The headers that a copy had no room for. */
    public static final String DROPPED_HEADERS = "x-dropped-headers";

    public static final String FAILED_QUEUE = "x-failed-queue";
    public static final String FAILURE_KIND = "x-failure-kind";
    public static final String FAILED_ATTEMPTS = "x-failed-attempts";

    /** Epoch milliseconds. */
    public static final String FAILED_AT = "x-failed-at";

    /** Where in its stream a dead letter's message is. Only a letter from a stream has it. */
    public static final String FAILED_OFFSET = "x-failed-offset";

    /** Tells apart two unconfirmed messages with one id, should the broker return one of them. */
    public static final String PUBLISH_SEQUENCE = "x-publish-sequence";

    public static final String ERROR_CODE = "x-amqp-contract-error-code";

    /** The error code of a reply that says the server failed. No contract may declare it. */
    public static final String SERVER_FAILURE = "AMQP_CONTRACT_SERVER_FAILURE";

    /** The reply-to that asks for a reply on the caller's own channel. */
    public static final String DIRECT_REPLY_TO = "amq.rabbitmq.reply-to";

    /** On a renewed copy: the message may have crashed the worker that held it. */
    public static final String SUSPECT = "x-crash-suspect";

    /** Marks the copies of one pass through a dead-letter queue. */
    public static final String PASS = "x-amqp-contract-pass";

    public static final String DELIVERY_COUNT = "x-delivery-count";
    public static final String ACQUIRED_COUNT = "x-acquired-count";
    public static final String DEATHS = "x-death";
    public static final String STREAM_OFFSET = "x-stream-offset";

    /** On a retry whose handler named its delay: the earliest time of the next attempt, in epoch milliseconds. */
    public static final String NOT_BEFORE = "x-amqp-contract-not-before";

    /** On a dead letter: the innermost exception, as its class and message. */
    public static final String ROOT_CAUSE = "x-amqp-contract-root-cause";

    /** On a dead letter: where that exception was thrown, one frame on each line. */
    public static final String FRAMES = "x-amqp-contract-frames";

    /** On a dead letter: the service whose worker gave up on it. */
    public static final String SERVICE = "x-amqp-contract-service";

    /** On a dead letter: the host on which that worker ran. */
    public static final String HOST = "x-amqp-contract-host";

    /** The id of the message whose handler published this one. */
    public static final String CAUSED_BY = "x-amqp-contract-caused-by";

    /** Where the message's sensitive values are. */
    public static final String SENSITIVE = "x-amqp-contract-sensitive";

    /** On what a tool shows or saves of a message, if its sensitive values are masked there. */
    public static final String MASKED = "x-amqp-contract-masked";

    private Names() {}

    public static String waitQueue(String queue, long delayMillis) {
        return queue + "-wait-" + delayMillis + "ms";
    }

    public static boolean isWaitQueueOf(String queue, String name) {
        return name.startsWith(queue) && name.substring(queue.length()).matches("-wait-\\d+ms");
    }

    /** The queue in which workers note their tries at this queue's messages that keep coming back. */
    public static String crashNotes(String queue) {
        String suffix = ".crash-notes";
        return Text.cut(queue, Text.SHORT_STRING - suffix.length()) + suffix;
    }

    static long waitQueueMillis(String waitQueue) {
        return Long.parseLong(waitQueue.substring(waitQueue.lastIndexOf('-') + 1, waitQueue.length() - "ms".length()));
    }

    /** What one worker's per-instance queue is called on the broker. */
    public static String instanceQueue(String queue, UUID id) {
        return queue + "." + id;
    }
}
