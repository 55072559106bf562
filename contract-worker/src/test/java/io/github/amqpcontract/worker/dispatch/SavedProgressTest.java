package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.retryAfter;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.worker.settle.Caution;
import org.junit.jupiter.api.Test;

class SavedProgressTest {
    private final ScriptedEngine worker = ScriptedEngine.ordered(quorum().retry(Retry.immediateRequeue()), 10);

    @Test
    void aRetryThatComesBackKeepsItsAttemptAndItsDelay() {
        worker.deliver("a1");
        worker.run(retryAfter(ofMinutes(2)));
        worker.loseChannel();
        worker.pass(ofMinutes(1));
        worker.deliverTo(0, 1, "a1");
        assertThat(worker.begin()).isNull();

        worker.pass(ofMinutes(1));
        assertThat(worker.begin().attempt(0)).isEqualTo(2);
    }

    @Test
    void ourOwnHandBacksMakeNoSuspect() {
        for (int returns = 0; returns < 30; returns++) {
            worker.deliverTo(0, returns, "a1");
            worker.pass(ofMinutes(15));
        }
        assertThat(worker.calls).contains("hand back 0").doesNotContain("read notes");
    }

    @Test
    void aChannelThatIsLostUnderAHandlerCountsAgainstItsMessageEvenOnAClassicQueue() {
        var classic = ScriptedEngine.unordered(Queue.classic("q").deadLetterQueue(), 10);
        classic.deliver("running", "waiting");
        HandlerTask<String> cutOff = classic.begin();
        classic.loseChannel();
        classic.finish(cutOff, HANDLED);
        classic.pass(ofSeconds(1));
        classic.deliverTo(0, 1, "running", "waiting");

        assertThat(classic.begin().caution()).isEqualTo(Caution.NOTED);
        assertThat(classic.begin().caution()).isEqualTo(Caution.NONE);
    }
}
