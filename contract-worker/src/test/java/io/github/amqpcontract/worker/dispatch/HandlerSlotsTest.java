package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.RETRY;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandlerSlotsTest {
    @Test
    void theConcurrencyAndTheBoundOnAbandonedHandlersHoldForAllPartitionsTogether() {
        var worker = ScriptedEngine.of(quorum().partitions(4), true, 10, 1, FlowPolicy.NONE);
        IntStream.range(0, 4).forEach(partition -> worker.deliverTo(partition, 0, "abcd".charAt(partition) + "1"));
        List<HandlerTask<String>> stuck = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            HandlerTask<String> task = worker.begin();
            stuck.add(task);
            worker.engine.limitHandler(task, ofSeconds(1), RETRY, worker.now);
            assertThat(worker.begin()).isNull();
            worker.pass(ofSeconds(1));
        }
        assertThat(worker.begin()).isNull();
        assertThat(worker.condition(null).cause()).isEqualTo("2 handlers that timed out are still running");

        worker.finish(stuck.get(0), HANDLED);
        assertThat(worker.run(HANDLED)).containsExactly("c1");
    }
}
