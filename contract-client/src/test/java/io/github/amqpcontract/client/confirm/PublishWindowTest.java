package io.github.amqpcontract.client.confirm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The shell, with real threads and the real timer. */
class PublishWindowTest {
    private static final Duration SOON = ofSeconds(20);

    private final AtomicInteger troubleChanges = new AtomicInteger();
    private final PublishWindow window = new PublishWindow(2, 1_000, () -> "; away", troubleChanges::incrementAndGet);
    private final UnconfirmedPublishes channel = new UnconfirmedPublishes("");

    @AfterEach
    void close() {
        window.close(Deadline.in(Duration.ZERO));
    }

    @Test
    void aConfirmLetsInACallerWhoWaitsForRoom() {
        var first = admit(ofMinutes(5));
        var unused = admit(ofMinutes(5));
        var third = runAsync(() -> window.admit(pending(ofMinutes(5), outcome -> {})), Threads.BACKGROUND);

        writeNext(1);
        window.confirmed(channel, 1, false, true);

        assertThat(first).isCompletedWithValueMatching(PublishOutcome::isConfirmed);
        assertThat(third).succeedsWithin(SOON);
        assertThat(window.size()).isEqualTo(2);
    }

    @Test
    void anEarlierDeadlineMovesTheTimerForward() {
        var patient = admit(ofMinutes(5));
        var hasty = admit(ofMillis(10));

        assertThat(hasty)
                .succeedsWithin(ofSeconds(4))
                .isEqualTo(new PublishOutcome(Kind.TIMEOUT, "its time ran out before it could be sent; away", false));
        assertThat(patient).isNotDone();
    }

    @Test
    void closingFreesTheWriterAndThoseWhoWaitForRoom() {
        var unused = admit(ofMinutes(5));
        unused = admit(ofMinutes(5));
        var waiting = supplyAsync(() -> admit(ofMinutes(5)).join().kind(), Threads.BACKGROUND);
        var writer = supplyAsync(() -> window.awaitWork(() -> null), Threads.BACKGROUND);

        window.close(Deadline.in(ofMillis(20)));

        assertThat(waiting).succeedsWithin(SOON).isEqualTo(Kind.CLOSED);
        assertThat(writer).succeedsWithin(SOON).isNull();
    }

    @Test
    void aCallbackRunsWithNoLockHeldAndItsErrorCostsNoOtherItsOutcome() {
        var seenByAnotherThread = new CompletableFuture<Integer>();
        window.admit(pending(ofMinutes(5), outcome -> {
            seenByAnotherThread.complete(
                    supplyAsync(window::size, Threads.BACKGROUND).join());
            throw new OutOfMemoryError("in a test");
        }));
        var second = admit(ofMinutes(5));
        writeNext(1);
        writeNext(2);

        window.confirmed(channel, 2, true, true);

        assertThat(seenByAnotherThread).isCompletedWithValue(0);
        assertThat(second).isCompletedWithValueMatching(PublishOutcome::isConfirmed);
    }

    @Test
    void aCallerMayWriteOnlyWhileTheSocketIsKnownToBeEmpty() {
        assertThat(window.admitIfQuiet(pending(ofMinutes(5), outcome -> {}))).isTrue();
        writeNext(1);
        assertThat(window.looksQuiet()).isFalse();
        assertThat(window.admitIfQuiet(pending(ofMinutes(5), outcome -> {}))).isFalse();

        window.confirmed(channel, 1, false, true);

        assertThat(window.looksQuiet()).isTrue();
    }

    @Test
    void tellsOfTroubleWhenItComesAndWhenItGoes() {
        PendingPublish pending = pending(ofMinutes(5), outcome -> {});
        window.apply(state -> state.channelRefused(pending, "no channel left", System.nanoTime()));
        assertThat(window.trouble()).contains("no channel left");

        window.confirmed(channel, 1, false, true);

        assertThat(window.trouble()).isNull();
        assertThat(troubleChanges).hasValue(2);
    }

    private CompletableFuture<PublishOutcome> admit(Duration timeout) {
        var outcome = new CompletableFuture<PublishOutcome>();
        window.admit(pending(timeout, outcome::complete));
        return outcome;
    }

    private void writeNext(long sequence) {
        assertThat(window.checkOut(Objects.requireNonNull(window.next()), channel, sequence))
                .isNotEqualTo(PendingPublishes.Instruction.SKIP);
    }

    private static PendingPublish pending(Duration timeout, Consumer<PublishOutcome> done) {
        return new PendingPublish(Encoded.builder("", "").build(), Deadline.in(timeout), done);
    }
}
