package io.github.amqpcontract.worker.dispatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.List;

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
     * @param partition 0 for a queue that has none
     * @param repair whether to declare the topology again first
     */
    ChannelEffects openChannel(int partition, boolean repair);

    /** Asks for {@code timerFired} at this time, in place of any earlier request. */
    void setTimer(long at);

    /**
     * Whether there is room to work on the delivery now. It keeps that room until {@link #unload}.
     *
     * @param first whether it would be the first of its task. Only then is a refusal followed by {@code roomMade}
     */
    boolean makeRoom(InFlightDelivery<M> delivery, boolean first);

    /** No thread works on the delivery until it is next run or published. */
    void unload(InFlightDelivery<M> delivery);

    /** Publishes the copy or reply that the delivery's decision calls for. Answered by {@code published}. */
    void publish(InFlightDelivery<M> delivery);

    /** Records that a stream's reader has finished this delivery. Answered by {@code offsetSaved}, or by the channel's end. */
    void saveOffset(InFlightDelivery<M> delivery);

    /** The engine's last word on a delivery. {@code handedBack} says that the message is in its queue again. */
    void forget(InFlightDelivery<M> delivery, boolean handedBack);

    /** A text that every delivery of this message gives, in any process, and seldom another message. */
    String identify(InFlightDelivery<M> delivery);

    /** Reads the queue's crash notes. Answered by {@code notesRead}. */
    void readNotes();

    /** Notes the {@link InFlightDelivery#tally() tallies} of these deliveries, unless their channels die first. */
    void writeNote(List<InFlightDelivery<M>> deliveries);

    /** A handler has outlasted its limit, and its attempt ends with this outcome. */
    void timedOut(InFlightDelivery<M> delivery, AttemptOutcome outcome);

    /** An attempt has failed, and the delivery's decision says what follows. */
    void failed(InFlightDelivery<M> delivery, AttemptOutcome.Failure failure);

    /** An attempt's decision has been carried out. True if listeners are to be told, after which {@code reported} follows. */
    @CanIgnoreReturnValue
    boolean settled(InFlightDelivery<M> delivery, Settlement.Action action);

    /** A channel or an abandoned handler has come or gone. Other changes of the {@code condition} have to be looked for. */
    void conditionChanged();
}
