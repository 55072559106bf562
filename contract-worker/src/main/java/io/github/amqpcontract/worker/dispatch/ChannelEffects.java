package io.github.amqpcontract.worker.dispatch;

import io.github.amqpcontract.worker.settle.SettleCommand;

/**
 * What a {@link QueueEngine} does with one channel, and how it tells that channel from others. The engine waits for the
 * answer to one call before it makes the next, except that it may close at any time. Any call may be answered by
 * {@code channelClosed} instead.
 */
public interface ChannelEffects {
    /**
     * Starts a consumer that may hold this many deliveries. Answered by {@code subscribed}, which for a window of one comes
     * after the delivery that a quorum queue had ready. When the channel ends, an earlier consumer's deliveries must go back ahead of a later one's.
     */
    void consume(int window);

    /**
     * Starts a consumer with this window, and cancels the single active one. Answered by {@code subscribed}. On RabbitMQ 3, a
     * standby that was there before gets the place instead, and nothing shows that.
     */
    void replaceActiveConsumer(int window);

    /** Asks how many consumers the queue has. Answered by {@code counted}, with 0 if the queue did not answer in time. */
    void countConsumers();

    /** Answered by {@code cancelled}. The consumer's deliveries stay on the channel. */
    void cancel();

    /** Has no answer. */
    void send(SettleCommand command);

    /** Closes it after the commands so far, which hands back whatever is unsettled. Answered by {@code channelClosed}. */
    void close(boolean allSettled);
}
