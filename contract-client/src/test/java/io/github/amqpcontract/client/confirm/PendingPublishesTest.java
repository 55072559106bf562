package io.github.amqpcontract.client.confirm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.ChannelEnd.Cause;
import io.github.amqpcontract.client.confirm.PendingPublishes.Instruction;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each race between the caller, the writer, the broker and the timer, in the order that matters. */
class PendingPublishesTest {
    private static final Duration TIMEOUT = ofSeconds(30);
    private static final ChannelEnd LOST = new ChannelEnd(Cause.CONNECTION, "reset");
    private static final ChannelEnd FORBIDDEN = new ChannelEnd(Cause.DESTINATION, "ACCESS_REFUSED");

    private final PendingPublishes state = new PendingPublishes(3, 1_000);

    /** Each has the message's id, the kind, and a question mark if it failed but may have been delivered. */
    private final List<String> outcomes = new ArrayList<>();

    private UnconfirmedPublishes channel = open("orders");
    private long sequence;

    /** It overflows during each test, as {@code nanoTime} may. */
    private long now = Long.MAX_VALUE - 1_000;

    @Test
    void confirmsMayComeOutOfOrderAndCoverSeveral() {
        send("a", "b", "c");

        state.confirmed(channel, 2, false, false, now);
        state.confirmed(channel, 3, true, true, now);

        assertThat(outcomes()).containsExactly("b NACKED?", "a CONFIRMED", "c CONFIRMED");
        assertThat(state.bytes()).isZero();
    }

    @Test
    void aReturnFindsItsMessageAmongThoseWithOneId() {
        assertThat(write(admit("a"))).isEqualTo(Instruction.WRITE);
        assertThat(write(admit("a"))).isEqualTo(Instruction.WRITE_WITH_SEQUENCE);

        channel.returned(2L, "a", "no route");
        state.confirmed(channel, 2, true, true, now);

        assertThat(outcomes()).containsExactly("a CONFIRMED", "a UNROUTABLE");
    }

    @Test
    void theLateAnswerForAMessageThatTimedOutIsNotTakenForItsSuccessors() {
        send("a");
        pass(TIMEOUT);
        assertThat(write(admit("a"))).isEqualTo(Instruction.WRITE_WITH_SEQUENCE);

        channel.returned(null, "a", "no route");
        state.confirmed(channel, 1, false, true, now);
        assertThat(outcomes()).containsExactly("a TIMEOUT?");

        state.confirmed(channel, 2, false, true, now);
        assertThat(outcomes()).containsExactly("a TIMEOUT?", "a CONFIRMED");
    }

    @Test
    void aMessageThatTimesOutAfterTheWriterChoseItIsNotWritten() {
        PendingPublish chosen = admit("a");
        pass(TIMEOUT);
        admit("b");

        assertThat(write(chosen)).isEqualTo(Instruction.SKIP);
        assertThat(outcomes()).containsExactly("a TIMEOUT");
        assertThat(state.size()).isOne();
    }

    @Test
    void anOverdueOrUnwantedMessageIsNotWrittenEvenIfTheTimerIsLate() {
        PendingPublish overdue = admit("a");
        now += TIMEOUT.toNanos();
        PendingPublish unwanted = admit("b").onlyWhile(() -> false);

        assertThat(List.of(write(overdue), write(unwanted))).containsOnly(Instruction.SKIP);
        assertThat(outcomes()).containsExactly("a TIMEOUT", "b CLOSED");
    }

    @Test
    void aMessageWhoseChannelClosedBeforeItsWriteKeepsItsPlace() {
        PendingPublish first = admit("a");
        admit("b");
        write(first);

        state.checkIn(first, channel, sequence);
        state.channelClosed(channel, LOST, now);

        assertThat(write(first)).isEqualTo(Instruction.SKIP);
        assertThat(state.next()).isSameAs(first);
        assertThat(outcomes()).isEmpty();
    }

    @Test
    void aMessageThatEndedWithItsChannelIsNotPutBack() {
        PendingPublish pending = admit("a");
        write(pending);

        state.channelClosed(channel, LOST, now);
        state.checkIn(pending, channel, sequence);
        state.unencodable(pending, channel, sequence, "too long", now);

        assertThat(state.next()).isNull();
        assertThat(outcomes()).containsExactly("a CONNECTION_LOST?");
    }

    @Test
    void aRefusalIsCertainOnlyForAMessageThatWasAlone() {
        send("a");
        refuse();
        send("b", "c");
        refuse();

        assertThat(outcomes()).containsExactly("a REFUSED", "b REFUSED?", "c REFUSED?");
    }

    @Test
    void aResendKeepsItsRoomAndRemembersThatItMayHaveArrived() {
        write(admit("a").resent(new Resending(Set.of(Kind.NACKED), 1, new Backoff(ofSeconds(1), ofSeconds(1)))));
        state.confirmed(channel, 1, false, false, now);
        assertThat(state.next()).isNull();
        assertThat(state.size()).isOne();

        pass(ofSeconds(1));
        assertThat(state.next()).isNotNull();
        state.close(now, "");

        assertThat(outcomes()).containsExactly("a CLOSED?");
    }

    @Test
    void closingEndsEachOnceWhateverComesAfterwards() {
        send("a");
        PendingPublish chosen = admit("b");

        state.close(now, "");
        state.confirmed(channel, 1, false, true, now);
        state.channelClosed(channel, LOST, now);
        state.channelRefused(chosen, "none left", now);

        assertThat(write(chosen)).isEqualTo(Instruction.SKIP);
        assertThat(outcomes()).containsExactly("a CLOSED?", "b CLOSED");
        assertThat(state.needsTimer()).isFalse();
    }

    @Test
    void aFullWindowWithNoConfirmsIsTroubleUntilOneComes() {
        send("a", "b", "c");
        pass(ofMillis(4_999));
        assertThat(state.trouble()).isNull();

        pass(ofMillis(1));
        assertThat(state.trouble()).contains("confirmed nothing for 5 s", "no more messages may be unconfirmed");

        state.confirmed(channel, 1, false, true, now);
        assertThat(state.trouble()).isNull();
        pass(ofSeconds(5));
        assertThat(state.trouble()).isEqualTo("the broker has confirmed nothing for 5 s or more");
    }

    @Test
    void silenceIsTroubleEvenIfEachMessageTimesOutSooner() {
        for (int i = 0; i < 6; i++) {
            write(admit("a", ofMillis(100)));
            pass(ofSeconds(1));
        }
        assertThat(state.size()).isZero();
        assertThat(state.trouble()).contains("confirmed nothing");

        state.confirmed(channel, sequence, true, true, now);
        pass(ofSeconds(60));
        assertThat(state.trouble()).isNull();
        assertThat(state.needsTimer()).isFalse();
    }

    @Test
    void timeWithNothingToDoOrWithNoConnectionIsNotSilence() {
        admit("a", ofMillis(1));
        pass(ofSeconds(60));
        admit("b");
        pass(ofSeconds(4));
        assertThat(state.trouble()).isNull();

        pass(ofSeconds(4));
        state.connectionChanged(now);
        assertThat(state.trouble()).isNull();
    }

    @Test
    void aWriterThatIsStuckOrMissingIsTrouble() {
        admit("a", ofSeconds(6));
        pass(ofSeconds(5));
        assertThat(state.trouble()).contains("thread has written nothing");

        state.writerBusy(true);
        pass(ofSeconds(5));
        assertThat(state.size()).isZero();
        assertThat(state.trouble()).contains("stuck");

        state.writerBusy(false);
        assertThat(state.trouble()).isNull();
    }

    @Test
    void anExchangeThatIsRefusedThriceInARowIsTroubleUntilItTakesAMessage() {
        for (int i = 0; i < 3; i++) {
            assertThat(state.trouble()).isNull();
            send("a");
            refuse();
        }
        state.confirmed(open("another exchange"), 1, false, true, now);
        assertThat(state.trouble()).contains("keeps refusing", "ACCESS_REFUSED");

        send("a");
        state.confirmed(channel, sequence, false, true, now);
        assertThat(state.trouble()).isNull();
    }

    @Test
    void messagesThatAreTooLargeAreNoTrouble() {
        for (int i = 0; i < 5; i++) {
            state.channelClosed(open("orders"), new ChannelEnd(Cause.MESSAGE, "message size 9 is larger"), now);
        }

        assertThat(state.trouble()).isNull();
    }

    @Test
    void havingNoChannelIsTroubleAtOnceAndIsForgottenInTime() {
        state.channelRefused(admit("a"), "no channel left", now);
        assertThat(outcomes()).containsExactly("a REFUSED");

        pass(ofSeconds(29));
        assertThat(state.trouble()).contains("no channel left");
        pass(ofSeconds(1));
        assertThat(state.trouble()).isNull();
    }

    private UnconfirmedPublishes open(String exchange) {
        UnconfirmedPublishes opened = new UnconfirmedPublishes(exchange);
        state.channelOpened(opened);
        return opened;
    }

    private void refuse() {
        state.channelClosed(channel, FORBIDDEN, now);
        channel = open("orders");
    }

    @CanIgnoreReturnValue
    private PendingPublish admit(String id) {
        return admit(id, TIMEOUT);
    }

    @CanIgnoreReturnValue
    private PendingPublish admit(String id, Duration timeout) {
        Encoded message =
                Encoded.builder("orders", "").messageId(id).body(new byte[9]).build();
        PendingPublish pending = new PendingPublish(
                message,
                new Deadline(now + timeout.toNanos()),
                outcome -> outcomes.add(
                        id + " " + outcome.kind() + (outcome.maybeDelivered() && !outcome.isConfirmed() ? "?" : "")));
        state.admit(pending, now);
        return pending;
    }

    @CanIgnoreReturnValue
    private Instruction write(PendingPublish pending) {
        return state.checkOut(pending, channel, ++sequence, now);
    }

    private void send(String... ids) {
        for (String id : ids) {
            write(admit(id));
        }
    }

    /** The timer fires only when it was asked to. */
    private void pass(Duration time) {
        long end = now + time.toNanos();
        while (state.needsTimer() && end - state.timerAt() >= 0) {
            now += Math.max(0, state.timerAt() - now);
            state.timerFired(now, "");
        }
        now = end;
    }

    private List<String> outcomes() {
        PendingPublish.reportAll(state.takeEnded());
        return outcomes;
    }
}
