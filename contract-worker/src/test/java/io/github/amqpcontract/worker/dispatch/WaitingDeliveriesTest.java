package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.REJECT;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.retryAfter;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Retry;
import org.junit.jupiter.api.Test;

class WaitingDeliveriesTest {
    private final ScriptedEngine worker = ScriptedEngine.ordered(quorum().retry(Retry.immediateRequeue()), 10);

    @Test
    void aRetryHoldsUpItsOwnKeyAndNoOther() {
        worker.deliver("a1", "a2", "b1");
        assertThat(worker.run(retryAfter(ofSeconds(5)))).containsExactly("a1");
        assertThat(worker.run(HANDLED)).containsExactly("b1");
        assertThat(worker.run(HANDLED)).isEmpty();

        worker.pass(ofSeconds(5));
        assertThat(worker.run(HANDLED)).containsExactly("a1");
        assertThat(worker.run(HANDLED)).containsExactly("a2");
    }

    @Test
    void aHandlerFromALostChannelKeepsItsKeyUntilItEnds() {
        worker.deliver("a1", "a2");
        HandlerTask<String> earlier = worker.begin();
        worker.loseChannel();
        worker.pass(ofSeconds(1));
        worker.deliverTo(0, 1, "a1", "a2");
        assertThat(worker.begin()).isNull();

        worker.finish(earlier, REJECT);
        assertThat(worker.copies).isEmpty();
        assertThat(worker.run(HANDLED)).containsExactly("a1");
    }
}
