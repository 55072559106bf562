package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.StreamPosition;
import io.github.amqpcontract.worker.StreamWindow;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class StreamTest {
    private final JobQueue line = JobQueue.on(Queue.stream("s")
            .maxAge(Duration.ofDays(7))
            .maxLengthBytes(1 << 30)
            .retry(JobQueue.backoff(5).maxRetries(2))
            .deadLetterQueue());

    private RecordingHandler readFrom(TestBroker broker, StreamPosition position) {
        RecordingHandler seen = new RecordingHandler();
        broker.start(line.worker(seen, options -> options.startAt(position)));
        return seen;
    }

    /** The broker keeps times, and takes them, in whole seconds. */
    private static Instant awaitNextSecond() {
        Instant next = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 1);
        until(() -> Instant.now().isAfter(next.plusMillis(5)));
        return next;
    }

    @Test
    void startsAtTheFirstOrNextMessageAnOffsetOrATime(TestBroker broker) {
        line.fill(broker, 5);
        Instant then = awaitNextSecond();
        broker.publish(line.jobs(), job(5));

        RecordingHandler first = readFrom(broker, StreamPosition.first());
        RecordingHandler offset = readFrom(broker, StreamPosition.offset(3));
        RecordingHandler time = readFrom(broker, StreamPosition.time(then));
        RecordingHandler next = readFrom(broker, StreamPosition.next());
        broker.publish(line.jobs(), job(6));

        assertThat(first.await(7).all())
                .extracting(delivery -> (int) delivery.offset().orElseThrow())
                .isEqualTo(numbers(7));
        assertThat(offset.await(4).numbers()).containsExactly(3, 4, 5, 6);
        assertThat(time.await(2).numbers()).containsExactly(5, 6);
        assertThat(next.await(1).numbers()).containsExactly(6);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void missesNothingThatCameDuringAnOutage(int earlier, TestBroker broker) {
        line.fill(broker, earlier);
        RecordingHandler seen = readFrom(broker, StreamPosition.next());

        for (int n = 10; n < 12; n++) {
            try (var outage = broker.faults().refuseConnections()) {
                broker.publish(line.jobs(), job(n));
            }
            int number = n;
            until(() -> seen.numbers().contains(number));
        }

        assertThat(seen.numbers().stream().distinct()).containsExactly(10, 11);
    }

    @Test
    void aCutConnectionRepeatsOneMessageAtMost(TestBroker broker) {
        int cuts = 8;
        int between = 1_000;
        int total = (cuts + 1) * between;
        AtomicInteger nextCut = new AtomicInteger(between);
        RecordingHandler seen = new RecordingHandler(delivery -> {
            if (delivery.payload().number() == nextCut.get()) {
                nextCut.addAndGet(between);
                // From another thread, so that the reader is busy with what it has prefetched.
                new Thread(broker.faults()::cutConnections).start();
            }
            return Result.ok();
        });
        line.fill(broker, total);

        broker.start(line.worker(seen, options -> options.prefetch(between)));
        until(() -> seen.numbers().contains(total - 1));

        assertThat(seen.numbers().stream().distinct()).isEqualTo(numbers(total));
        assertThat(seen.count() - total).as("repeats").isLessThanOrEqualTo(cuts);
    }

    @Test
    void aCheckpointedReaderResumesAfterItsLastFinishedMessage(TestBroker broker) {
        AtomicReference<OptionalLong> stored = new AtomicReference<>(OptionalLong.empty());
        RecordingHandler seen = new RecordingHandler(
                delivery -> delivery.payload().number() == 29 ? Handler.reject("no") : Result.ok());
        Worker.Builder reader = line.worker(
                seen, options -> options.checkpoint(stored::get, offset -> stored.set(OptionalLong.of(offset))));
        line.fill(broker, 30);
        Worker first = broker.start(reader);
        seen.await(30);
        first.close();

        broker.publish(line.jobs(), job(30));
        broker.start(reader);

        assertThat(seen.await(31).numbers()).isEqualTo(numbers(31));
    }

    @Test
    void failuresRetryInPlaceAndAreThenCopiedToTheDeadLetterQueue(TestBroker broker) {
        line.fill(broker, 3);
        RecordingHandler seen =
                new RecordingHandler(delivery -> delivery.payload().number() == 1 ? Handler.retry("no") : Result.ok());

        broker.start(line.worker(seen));

        assertThat(broker.awaitDeadLetter(line.jobs()).attempts()).isEqualTo(3);
        assertThat(seen.await(5).numbers()).containsExactly(0, 1, 1, 1, 2);
    }

    @Test
    void aStreamThatWasDeletedIsReadFromItsNewStart(TestBroker broker) {
        line.fill(broker, 5);
        RecordingHandler seen = readFrom(broker, StreamPosition.first()).await(5);

        broker.deleteQueue("s");
        line.send(broker, List.of(job(99)));

        until(() -> seen.numbers().contains(99));
    }

    @Test
    void aStreamThatWasReplacedDuringAnOutageIsReadFromItsStartWhateverTheCheckpointSays(TestBroker broker) {
        line.fill(broker, 5);
        AtomicBoolean stuck = new AtomicBoolean(true);
        RecordingHandler seen = new RecordingHandler(delivery ->
                delivery.payload().number() == 0 && stuck.get() ? Handler.postpone("away", null) : Result.ok());
        broker.start(line.worker(seen, options -> options.checkpoint(() -> OptionalLong.of(3), offset -> {})));
        seen.await(1);

        try (var outage = broker.faults().refuseConnections()) {
            broker.deleteQueue("s");
            line.fill(broker, 1);
        }
        until(() -> seen.numbers().contains(0));
        // The new stream outgrows the checkpoint before the reader has finished anything of it.
        try (var outage = broker.faults().refuseConnections()) {
            line.send(broker, IntStream.range(11, 20).mapToObj(JobQueue::job).toList());
        }
        stuck.set(false);

        until(() -> seen.numbers().contains(19));
        assertThat(seen.numbers().stream().distinct()).containsExactly(4, 0, 11, 12, 13, 14, 15, 16, 17, 18, 19);
    }

    @Test
    void anyWindowCanBeReadAgainAndTheReadEnds(TestBroker broker) {
        assertThat(window(broker, StreamPosition.first(), StreamPosition.next()))
                .isEmpty();
        line.fill(broker, 300);
        Instant then = awaitNextSecond();
        line.send(broker, List.of(job(300), job(301)));

        assertThat(window(broker, StreamPosition.first(), StreamPosition.next()))
                .isEqualTo(numbers(302));
        assertThat(window(broker, StreamPosition.offset(10), StreamPosition.offset(13)))
                .containsExactly(10, 11, 12);
        assertThat(window(broker, StreamPosition.offset(300), StreamPosition.offset(9_999)))
                .containsExactly(300, 301);
        assertThat(window(broker, StreamPosition.offset(298), StreamPosition.time(then)))
                .containsExactly(298, 299);
        assertThat(window(broker, StreamPosition.time(then), StreamPosition.time(then.plusSeconds(3_600))))
                .containsExactly(300, 301);
        assertThat(window(broker, StreamPosition.offset(302), StreamPosition.next()))
                .isEmpty();
        assertThat(window(broker, StreamPosition.time(then.plusSeconds(3_600)), StreamPosition.next()))
                .isEmpty();
    }

    private List<Integer> window(TestBroker broker, StreamPosition from, StreamPosition until) {
        RecordingHandler seen = new RecordingHandler();
        StreamWindow window = Worker.builder(line.contract())
                .uri(broker.uri())
                .read(line.jobs(), from, until, seen)
                .getOrThrow();
        assertThat(window.handled()).isEqualTo(seen.count());
        return seen.numbers();
    }

    @Test
    void aReadSkipsWhatIsInvalidOrUnmatchedAndStopsAtAFailure(TestBroker broker) throws IOException {
        line.fill(broker, 2);
        broker.publish(line.raw(2).body(new byte[1]).build());
        broker.channel().queueBind("s", "work", "stale");
        broker.publish(line.raw(3).to("work", "stale").build());
        Worker.Builder reader = Worker.builder(line.contract()).uri(broker.uri());

        var whole = reader.read(line.jobs(), StreamPosition.first(), StreamPosition.next(), new RecordingHandler());
        var stopped = reader.read(
                line.jobs(), StreamPosition.offset(1), StreamPosition.next(), delivery -> Handler.retry("disk full"));

        assertThat(whole.getOrThrow()).hasToString("2 handled and 2 skipped before offset 4");
        assertThat(IntegrationAssertions.cause(stopped)).hasMessageContainingAll("offset 1", "disk full");
    }

    @Test
    void aCheckpointIsGivenUpForAReplacedStreamThatIsStillEmpty(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler();
        broker.start(line.worker(seen, options -> options.checkpoint(() -> OptionalLong.of(3), offset -> {})));

        line.fill(broker, 6);

        assertThat(seen.await(6).numbers()).isEqualTo(numbers(6));
    }
}
