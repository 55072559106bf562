package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.JobQueue.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@AmqpTest
class CompressionTest {
    private final JobQueue line = JobQueue.retrying(JobQueue.backoff(10).maxRetries(1));
    private final Job large = new Job(1, "abc".repeat(10_000));

    static Stream<Compression> kinds() {
        return Stream.of(Compression.GZIP, Compression.DEFLATE);
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void retriesAndDeadLettersKeepTheCompressedBytes(Compression compression, TestBroker broker) {
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("no"));
        broker.start(line.worker(seen));
        Outgoing<Job> message = line.jobs().message(large).compression(compression);

        broker.client(line.contract()).publish(message).getOrThrow();

        Encoded letter = broker.awaitDeadLetter(line.jobs()).raw();
        assertThat(letter.body())
                .hasSizeLessThan(500)
                .isEqualTo(message.encode().getOrThrow().body());
        assertThat(letter.contentEncoding()).contains(compression.name());
        assertThat(seen.all()).extracting(Delivery::payload).containsExactly(large, large);
    }

    @Test
    void theDefaultAppliesAboveItsSizeUnlessAMessageOptsOut(TestBroker broker) {
        Client client = broker.connect(line.client().compression(Compression.GZIP, 1_024));

        client.publish(line.jobs(), job(1)).getOrThrow();
        client.publish(line.jobs(), large).getOrThrow();
        client.publish(line.jobs().message(large).compression(Compression.NONE)).getOrThrow();

        assertThat(broker.takeAll("q"))
                .extracting(raw -> raw.contentEncoding().orElse("-"))
                .containsExactly("-", "gzip", "-");
    }

    @Test
    void inflatingStopsAtTheBodyLimit(TestBroker broker) {
        broker.start(
                line.worker(new RecordingHandler()).limits(Limits.defaults().maxBodyBytes(1_000)));

        broker.client(line.contract())
                .publish(line.jobs().message(large).compression(Compression.GZIP))
                .getOrThrow();

        assertThat(broker.awaitDeadLetter(line.jobs()).reason()).contains("maxBodyBytes");
    }
}
