package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.worker.consume.ThreadRoster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The roster beside a real engine, with a concurrency of two and four messages waiting. */
class ThreadRosterTest {
    private final ScriptedEngine worker = ScriptedEngine.of(quorum(), false, 10, 2, FlowPolicy.NONE);
    private final ThreadRoster roster = new ThreadRoster();

    @BeforeEach
    void aFirstThreadIsAskedFor() {
        assertThat(shouldStart()).isFalse();
        worker.deliver("a", "b", "c", "d");
        assertThat(shouldStart()).isTrue();
    }

    private boolean shouldStart() {
        return roster.shouldStart(worker.engine, worker.now);
    }

    private HandlerTask<String> threadStarts() {
        roster.started();
        return roster.take(worker.engine, () -> {}, worker.now);
    }

    @Test
    void threadsStartOneAtATimeUpToTheConcurrency() {
        assertThat(shouldStart()).isFalse();
        assertThat(threadStarts()).isNotNull();
        assertThat(shouldStart()).isTrue();
        assertThat(threadStarts()).isNotNull();
        assertThat(shouldStart()).isFalse();
    }

    @Test
    void aThreadThatIsComingBackKeepsItsPlaceUntilItLeaves() {
        HandlerTask<String> first = threadStarts();
        assertThat(shouldStart()).isTrue();
        assertThat(threadStarts()).isNotNull();

        worker.engine.handlerFinished(first, List.of(HANDLED), worker.now);
        roster.isComingBack();
        assertThat(shouldStart()).isFalse();
        assertThat(shouldStart()).isFalse();

        roster.left(worker.engine, worker.now);
        assertThat(shouldStart()).isTrue();
    }

    @Test
    void aRefusedThreadIsShownAndAskedForAgainAMomentLater() {
        roster.refused("full", worker.now);
        assertThat(shouldStart()).isFalse();
        assertThat(worker.condition(roster.refusal()).cause()).endsWith("refuses handlers: full");

        worker.pass(ThreadRoster.REFUSAL_DELAY);
        assertThat(shouldStart()).isTrue();
        assertThat(threadStarts()).isNotNull();
        assertThat(worker.condition(roster.refusal())).isNull();
    }

    @Test
    void aThreadIsLateOnlyOnceOneAndTheSameTaskHasWaitedForIt() {
        assertThat(roster.isLate(worker.engine, worker.now)).isFalse();
        worker.pass(Duration.ofSeconds(5));
        assertThat(roster.isLate(worker.engine, worker.now)).isTrue();

        assertThat(threadStarts()).isNotNull();
        assertThat(roster.isLate(worker.engine, worker.now)).isFalse();
    }

    @Test
    void aThreadThatAnErrorHasLostIsReplaced() {
        roster.recount();

        assertThat(shouldStart()).isTrue();
    }
}
