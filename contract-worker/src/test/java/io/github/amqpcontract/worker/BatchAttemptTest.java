package io.github.amqpcontract.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.handle.BatchAttempt;
import io.github.amqpcontract.worker.handle.BatchStep;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchAttemptTest {
    public record Click(int n) {}

    private static final Command<Click> CLICKS =
            Command.of(Queue.classic("clicks").dropPoison(), Click.class);
    private static final List<Integer> ALL = IntStream.range(0, 5_000).boxed().toList();
    private static final Middleware<Object> PASS_ON = (delivery, next) -> next.apply(delivery);

    private final List<List<Integer>> calls = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"1024, 3, 0", "1024, 1, 100", "1024, 20, 0", "256, 3, 0"})
    void theHandlerHasRoomOnTheStackWhateverTheMiddleware(int stackKiB, int middlewares, int framesOfEach)
            throws Exception {
        Middleware<Object> deep = (delivery, next) -> below(framesOfEach, () -> next.apply(delivery));

        List<AttemptOutcome> outcomes =
                run(stackKiB, Collections.nCopies(middlewares, deep), batch -> below(stackKiB * 2, () -> note(batch)));

        assertThat(outcomes).hasSameSizeAs(ALL).containsOnly(AttemptOutcome.HANDLED);
        assertThat(calls.stream().flatMap(List::stream)).isEqualTo(ALL);
    }

    @Test
    void aBatchStaysWholeWhereThereIsRoom() throws Exception {
        run(64 << 10, List.of(PASS_ON), this::note);

        assertThat(calls).containsExactly(ALL);
    }

    @Test
    void aPartThatFailsEndsTheAttemptAndWhatWasHandledStaysHandled() throws Exception {
        List<AttemptOutcome> outcomes = run(
                512,
                List.of(PASS_ON),
                batch -> note(batch).flatMap(none -> calls.size() == 1 ? Result.ok() : Handler.retry("down")));

        assertThat(calls).hasSize(2);
        int handled = calls.get(0).size();
        assertThat(outcomes.subList(0, handled)).containsOnly(AttemptOutcome.HANDLED);
        assertThat(outcomes.subList(handled, ALL.size())).allMatch(outcome -> outcome.failure() != null);
    }

    @Test
    void aMiddlewareThatForgivesAFailureDoesNotAckWhatNeverRan() throws Exception {
        Middleware<Object> forgiving = (delivery, next) -> next.apply(delivery).recoverDefect(thrown -> Result.ok());

        run(512, List.of(forgiving), batch -> note(batch).flatMap(none -> Result.defect(new IllegalStateException())));

        assertThat(calls.stream().flatMap(List::stream)).isEqualTo(ALL);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void onlyTheMarkedDeliveriesAreRepeats(int middlewares) throws Exception {
        Middleware<Object> copying = (delivery, next) -> next.apply(delivery.withPayload(delivery.payload()));

        List<AttemptOutcome> outcomes = run(1024, Collections.nCopies(middlewares, copying), batch -> {
            batch.stream().filter(delivery -> number(delivery) % 1_000 == 7).forEach(Delivery::markRepeat);
            return Result.ok();
        });

        assertThat(ALL.stream().filter(n -> outcomes.get(n).repeat())).containsExactly(7, 1_007, 2_007, 3_007, 4_007);
    }

    private static <R> R below(int frames, Supplier<R> work) {
        return frames == 0 ? work.get() : below(frames - 1, work);
    }

    private Result<Void, HandlerError> note(List<Delivery<Object>> batch) {
        calls.add(batch.stream().map(BatchAttemptTest::number).toList());
        return Result.ok();
    }

    private static int number(Delivery<Object> delivery) {
        return ((Click) delivery.payload()).n();
    }

    private static List<AttemptOutcome> run(
            int stackKiB, List<Middleware<Object>> middleware, BatchHandler<Object> handler) throws Exception {
        var pipeline = new HandlerPipeline(
                CLICKS,
                CLICKS.schema(),
                middleware,
                new BatchStep(handler),
                false,
                List.of(),
                null,
                null,
                ValueAccess.INSTANCE);
        var raw = CLICKS.message(new Click(0)).encode().getOrThrow();
        List<Delivery<Object>> deliveries = ALL.stream()
                .map(n -> new Delivery<Object>(CLICKS, new Click(n), raw, 1, false, null))
                .toList();
        var attempt = new FutureTask<>(() -> BatchAttempt.run(pipeline, deliveries, Limits.defaults()));
        new Thread(null, attempt, "batch", stackKiB * 1024L).start();
        return attempt.get();
    }
}
