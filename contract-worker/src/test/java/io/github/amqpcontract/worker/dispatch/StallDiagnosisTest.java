package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.POSTPONE;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.retryAfter;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.worker.inspect.QueueCondition;
import io.github.amqpcontract.worker.inspect.QueueCondition.Kind;
import org.junit.jupiter.api.Test;

class StallDiagnosisTest {
    private static final Queue PATIENT = quorum().retry(Retry.immediateRequeue());

    @Test
    void onePostponedMessageIsNamedAndAFullPrefetchOfThemIsAnOutage() {
        var worker = ScriptedEngine.unordered(quorum(), 2);
        worker.deliver("a");
        worker.run(POSTPONE);
        assertThat(worker.condition(null)).isEqualTo(new QueueCondition(Kind.DEGRADED, 0, "a is postponed: down"));

        worker.deliver("b");
        worker.run(POSTPONE);
        assertThat(worker.condition(null).kind()).isEqualTo(Kind.HOLDING);

        worker.pass(ofSeconds(1));
        worker.run(HANDLED);
        worker.run(HANDLED);
        assertThat(worker.condition(null)).isNull();
    }

    @Test
    void aPartitionThatStandsStillIsNamedWhileTheOthersFlow() {
        var worker = ScriptedEngine.ordered(PATIENT.partitions(2), 2);
        worker.deliverTo(1, 0, "a1", "a2");
        worker.run(retryAfter(ofMinutes(2)));
        for (int second = 0; second < 6; second++) {
            worker.deliverTo(0, 0, "b" + second);
            worker.run(HANDLED);
            worker.pass(ofSeconds(1));
        }

        assertThat(worker.condition(null).kind()).isEqualTo(Kind.DEGRADED);
        assertThat(worker.condition(null).partition()).isEqualTo(1);
    }

    @Test
    void aHandlerThatNeverReturnsShowsOnceMessagesWaitForIt() {
        var worker = ScriptedEngine.of(quorum(), false, 10, 1, FlowPolicy.NONE);
        worker.deliver("a");
        assertThat(worker.begin()).isNotNull();
        worker.pass(ofMinutes(1));
        assertThat(worker.condition(null)).isNull();

        worker.deliver("b");
        worker.pass(ofSeconds(1));
        assertThat(worker.condition(null).cause()).contains("running handlers");
    }
}
