package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.SettleCommand;

/**
 * What a {@link QueueEngine} does with one channel, and how it tells that channel from others. The engine waits for the
 * answer to one call before it makes the next, except that it may close at any time. Any call may be answered by
 * {@code channelClosed} instead.
 */
public interface ChannelEffects {
    /** Starts a consumer with the queue's prefetch. Answered by {@code subscribed}. */
    void consume();

    /** Asks how many messages are ready, after the commands so far. Answered by {@code counted}. */
    void countReady();

    /** Answered by {@code cancelled}. The consumer's deliveries stay on the channel. */
    void cancel();

    /** Has no answer. */
    void send(SettleCommand command);

    /** Closes it after the commands so far, which hands back whatever is unsettled. Answered by {@code channelClosed}. */
    void close(boolean allSettled);
}
