package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.POSTPONE;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.retryAfter;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueSubscriptionTest {
    private static final Queue PATIENT = quorum().retry(Retry.immediateRequeue());

    @Test
    void aQueueWithNoOrderIsCancelledAndFinishesWhatItHolds() {
        var worker = ScriptedEngine.unordered(quorum(), 10);
        worker.deliver("a", "b");
        worker.event(() -> worker.engine.drain(worker.now));
        assertThat(worker.calls).containsExactly("cancel 0");

        assertThat(worker.run(HANDLED)).containsExactly("a");
        assertThat(worker.run(HANDLED)).containsExactly("b");
        assertThat(worker.calls).containsExactly("cancel 0", "close 0");
        assertThat(worker.engine.isStopped()).isTrue();
    }

    @Test
    void anOrderedQueueIsNeverCancelledAndHandsBackWhatCameAfterTheStop() {
        var worker = ScriptedEngine.ordered(quorum(), 10);
        worker.pass(ofSeconds(1));
        worker.deliver("a1");
        worker.event(() -> worker.engine.drain(worker.now));
        worker.deliver("b1");

        assertThat(worker.run(HANDLED)).containsExactly("a1");
        assertThat(worker.calls).containsExactly("hand back 0");
    }

    @Test
    void aSingleActiveConsumerLetsGoAtOnceUnlessItsMessagesNearTheLimit() {
        var worker = ScriptedEngine.ordered(quorum().singleActiveConsumer().deliveryLimit(20), 10);
        worker.pass(ofSeconds(1));
        worker.deliverTo(0, 5, "a1");
        worker.deliver("a2");
        worker.event(() -> worker.engine.drain(worker.now));
        assertThat(worker.calls).doesNotContain("hand back 0");

        assertThat(worker.run(HANDLED)).containsExactly("a1");
        assertThat(worker.calls).endsWith("hand back 0");
    }

    @Test
    void aDeliveryThatHasWaitedForHalfTheAckTimeoutIsHandedBackAndTakenAgain() {
        var worker = ScriptedEngine.ordered(quorum(), 10);
        worker.deliver("a1");
        worker.run(POSTPONE);

        worker.pass(ofMinutes(15).minusMillis(1));
        assertThat(worker.calls).isEmpty();
        worker.pass(ofMillis(1));
        assertThat(worker.calls).containsExactly("hand back 0", "consume 0");
    }

    @Test
    void aHandlerThatTakesLongDoesNotStopTheOtherKeys() {
        var worker = ScriptedEngine.ordered(quorum(), 10);
        worker.deliver("a1", "a2");
        assertThat(worker.begin()).isNotNull();
        worker.pass(ofMinutes(20));

        worker.deliver("b1");
        assertThat(worker.run(HANDLED)).containsExactly("b1");
        assertThat(worker.calls).isEmpty();
    }

    @Test
    void partitionsThatWaitedTooLongComeBackOneAtATime() {
        var worker = ScriptedEngine.of(quorum().partitions(4), true, 10, 1, FlowPolicy.NONE);
        worker.deliverTo(0, 0, "a1");
        HandlerTask<String> slow = worker.begin();
        worker.deliverTo(1, 0, "b1");
        worker.deliverTo(2, 0, "c1");
        worker.pass(ofMinutes(16));
        assertThat(worker.calls).containsExactly("hand back 1", "hand back 2", "consume 1");

        worker.finish(slow, HANDLED);
        assertThat(worker.calls).endsWith("consume 2");
    }

    @Test
    void aConsumerWithRoomThatDoesNotGetTheReadyMessagesLetsGo() {
        var worker = ScriptedEngine.ordered(PATIENT.singleActiveConsumer(), 10);
        worker.deliver("a1");
        worker.run(retryAfter(ofMinutes(2)));
        worker.pass(ofSeconds(10));
        worker.readyAtBroker = 5;

        worker.pass(ofSeconds(1));
        assertThat(worker.calls).isEmpty();
        worker.pass(ofSeconds(1));
        assertThat(worker.calls).containsExactly("hand back 0", "consume 0");
    }

    @Test
    void aConsumerWithNoRoomKeepsWhatItHolds() {
        var worker = ScriptedEngine.ordered(PATIENT.singleActiveConsumer(), 2);
        worker.readyAtBroker = 5;
        worker.deliver("a1", "a2");
        worker.run(retryAfter(ofMinutes(2)));

        worker.pass(ofMinutes(1));
        assertThat(worker.calls).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void afterALostConnectionAnOrderedQueueWaitsUntilItsLastConsumerIsGone(int counted) {
        var worker = ScriptedEngine.ordered(quorum(), 10);
        worker.consumersAtBroker = counted;
        worker.loseChannel();
        worker.pass(ofSeconds(5));
        assertThat(worker.calls).doesNotContain("consume 0");
        assertThat(worker.condition(null).cause()).contains("to keep order");

        worker.consumersAtBroker = 0;
        worker.pass(ofMillis(100));
        assertThat(worker.calls).endsWith("consume 0");
        assertThat(worker.condition(null)).isNull();
    }

    @Test
    void afterAPauseANewConsumerStartsOnlyOnceLessThanThePrefetchIsHeld() {
        var worker = ScriptedEngine.unordered(quorum(), 2);
        worker.deliver("a", "b");
        worker.event(() -> worker.engine.consume(false, worker.now));
        worker.event(() -> worker.engine.consume(true, worker.now));
        assertThat(worker.calls).containsExactly("cancel 0");

        worker.run(HANDLED);
        assertThat(worker.calls).containsExactly("cancel 0", "consume 0");
    }

    @Test
    void orderedDeliveriesNearTheLimitStayForAsLongAsSomeAreBeingFinished() {
        var worker = ScriptedEngine.ordered(quorum().deliveryLimit(20), 10);
        worker.deliverTo(0, 5, "a1", "a2", "a3");
        for (int i = 0; i < 2; i++) {
            worker.pass(ofMinutes(10));
            assertThat(worker.run(HANDLED)).hasSize(1);
        }
        assertThat(worker.calls).doesNotContain("hand back 0");

        worker.pass(ofMinutes(15));
        assertThat(worker.calls).contains("hand back 0");
    }
}
