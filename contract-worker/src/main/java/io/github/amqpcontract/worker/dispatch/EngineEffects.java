package io.github.amqpcontract.worker.dispatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.settle.AttemptOutcome;

/**
 * What a {@link QueueEngine} asks of its surroundings, and tells them. No method may block or call the engine: an answer
 * is a later event.
 *
 * @param <M> the message, which the engine does not look into
 */
public interface EngineEffects<M> {
    /**
     * Starts to open a channel. Answered by {@code channelOpened} or {@code channelClosed}.
     *
     * @param repair whether to declare the topology again first
     */
    ChannelEffects openChannel(boolean repair);

    /** Answered by {@code threadReady} or {@code threadRefused}. */
    void startThread();

    /** Asks for {@code timerFired} at this time, in place of any earlier request. */
    void setTimer(long at);

    /** True if the bytes are reserved now. Otherwise {@code memoryReserved} follows when they are. */
    boolean reserveMemory(long bytes);

    void releaseMemory(long bytes);

    /** Publishes the copy or reply that the delivery's decision calls for. Answered by {@code published}. */
    void publish(InFlightDelivery<M> delivery);

    /** Records that a stream's reader has finished this delivery. Answered by {@code offsetSaved}, or by the channel's end. */
    void saveOffset(InFlightDelivery<M> delivery);

    /** The delivery waits, and has no working memory until it is next run or published. */
    void unload(InFlightDelivery<M> delivery);

    /** The engine's last word on a delivery. {@code handedBack} says that the message is in its queue again. */
    void forget(InFlightDelivery<M> delivery, boolean handedBack);

    /** Something that equals what a later delivery of the same message gives, and seldom another's. */
    Object identify(InFlightDelivery<M> delivery);

    /** A handler has outlasted its limit, and its attempt ends with this outcome. */
    void timedOut(InFlightDelivery<M> delivery, AttemptOutcome outcome);

    /** An attempt has failed, and the delivery's decision says what follows. */
    void failed(InFlightDelivery<M> delivery, AttemptOutcome.Failure failure);

    /** An attempt's decision has been carried out. True if listeners are to be told, after which {@code reported} follows. */
    @CanIgnoreReturnValue
    boolean settled(InFlightDelivery<M> delivery, Settlement.Action action);

    /** The delivery nears the delivery limit, and cannot be renewed. */
    void nearsLimit(InFlightDelivery<M> delivery);

    /** The engine's {@code condition} or its count of abandoned handlers may have changed. */
    void conditionChanged();
}
