package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.POSTPONE;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.flow;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TaskPlannerTest {
    private static final FlowPolicy BATCHES = flow(new FlowPolicy.Batch(3, ofSeconds(1)), null, null);

    @Test
    void aBatchRunsWhenItIsFullOrItsFirstHasWaited() {
        var worker = ScriptedEngine.of(quorum(), false, 10, 1, BATCHES);
        worker.deliver("a", "b", "c", "d");
        assertThat(worker.run(HANDLED)).containsExactly("a", "b", "c");
        assertThat(worker.run(HANDLED)).isEmpty();

        worker.pass(ofSeconds(1));
        assertThat(worker.run(HANDLED)).containsExactly("d");
    }

    @Test
    void aBatchSpansPartitionsAndHasOneMessageOfEachKey() {
        var worker = ScriptedEngine.of(quorum().partitions(2), true, 10, 1, BATCHES);
        worker.deliverTo(0, 0, "a1", "a2", "b1");
        worker.deliverTo(1, 0, "c1");

        assertThat(worker.run(HANDLED)).containsExactly("a1", "b1", "c1");
    }

    @Test
    void aMessageThatHasNoRoomIsPassedUntilRoomIsMade() {
        var worker = ScriptedEngine.unordered(quorum(), 10);
        worker.withoutRoom.add("large");
        worker.deliver("large", "small");
        assertThat(worker.run(HANDLED)).containsExactly("small");

        worker.withoutRoom.clear();
        worker.event(() -> worker.engine.roomMade(worker.now));
        assertThat(worker.run(HANDLED)).containsExactly("large");
    }

    @Test
    void aDrainDoesNotWaitForARateLimitsDistantStart() {
        var worker = ScriptedEngine.of(quorum(), false, 10, 1, flow(null, new FlowPolicy.Rate(1, ofMinutes(1)), null));
        worker.deliver("a", "b");
        worker.run(HANDLED);

        worker.event(() -> worker.engine.drain(worker.now));
        assertThat(worker.calls).containsExactly("cancel 0", "hand back 0");
    }

    @Test
    void aDrainDoesNotTryAPostponedMessageAgain() {
        var worker = ScriptedEngine.unordered(quorum(), 10);
        worker.deliver("a", "b");
        worker.run(POSTPONE);
        HandlerTask<String> running = worker.begin();
        worker.event(() -> worker.engine.drain(worker.now));
        worker.pass(ofSeconds(1));
        assertThat(worker.begin()).isNull();

        worker.finish(running, HANDLED);
        assertThat(worker.calls).containsExactly("cancel 0", "hand back 0");
    }
}
