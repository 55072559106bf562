package io.github.amqpcontract.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.StreamPosition;
import io.github.amqpcontract.worker.Worker;
import java.net.URI;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A new stream, which the broker still counts as empty, sends nothing for a while. */
@AmqpTest
@ExclusiveBroker
class SilentStreamTest {
    private final JobQueue line = JobQueue.on(Queue.stream("s").dropPoison());

    @Test
    void aSilentStreamIsTakenNeitherForEmptyNorForReplaced(TestBroker broker) {
        // The count comes at the broker's next look at its streams, so hold that back too.
        BrokerSettings.change(broker, "sys:suspend(rabbit_osiris_metrics)", "sys:resume(rabbit_osiris_metrics)");
        line.fill(broker, 100);
        silence(broker);
        RecordingHandler resumed = new RecordingHandler();

        var window = CompletableFuture.supplyAsync(
                () -> Worker.builder(line.contract())
                        .uri(broker.uri())
                        .read(line.jobs(), StreamPosition.first(), StreamPosition.next(), new RecordingHandler()),
                task -> new Thread(task).start());
        broker.start(line.worker(resumed, options -> options.checkpoint(() -> OptionalLong.of(97), offset -> {})));

        assertThat(window.join().getOrThrow().handled()).isEqualTo(100);
        assertThat(resumed.await(2).numbers()).containsExactly(98, 99);
    }

    /** The count comes after 3.5 s, and the messages a second later. */
    private static void silence(TestBroker broker) {
        String host = URI.create(broker.directUri()).getPath().substring(1);
        String suspend = """
                {ok, Stream} = rabbit_amqqueue:lookup(rabbit_misc:r(<<"%s">>, queue, <<"s">>)),
                Writer = amqqueue:get_pid(Stream),
                sys:suspend(Writer),
                timer:apply_after(3500, sys, resume, [rabbit_osiris_metrics]),
                timer:apply_after(4500, sys, resume, [Writer])""".formatted(host);
        BrokerSettings.change(broker, suspend, "ok").close();
    }
}
