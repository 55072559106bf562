package io.github.amqpcontract.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.async.AsyncHandler;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The worker's side of Kotlin's suspending handlers. */
@AmqpTest
class ThreadlessHandlerTest {
    record Job(String name) {}

    private static final Command<Job> RUN = Command.of(Queue.classic("jobs").deadLetterQueue(), Job.class);

    /** Each attempt lasts until the test ends it, or it is cancelled. */
    private record Waiting(Map<String, CompletableFuture<Result<Void, HandlerError>>> attempts)
            implements AsyncHandler<Job> {
        @Override
        public Result<Void, HandlerError> handle(Delivery<Job> delivery) {
            throw new AssertionError("it was given a thread");
        }

        @Override
        public CompletableFuture<Result<Void, HandlerError>> start(Delivery<Job> job, CompletionStage<?> cancelled) {
            var attempt = new CompletableFuture<Result<Void, HandlerError>>();
            var unused = cancelled.thenRun(() -> attempt.cancel(false));
            attempts.put(job.payload().name(), attempt);
            return attempt;
        }
    }

    @Test
    void oneThatEndedInTimeDoesNotTimeOutWhileAnotherIsBeingSettled(TestBroker broker) {
        var attempts = new ConcurrentHashMap<String, CompletableFuture<Result<Void, HandlerError>>>();
        var settling = new CompletableFuture<Boolean>();
        var settled = new CompletableFuture<Boolean>();
        broker.start(Worker.builder(Contract.of(RUN))
                .onSettled(settlement -> {
                    if (settling.complete(true)) {
                        settled.join();
                    }
                })
                .handle(RUN, new Waiting(attempts), options -> options.handlerTimeout(ofSeconds(3))));
        try {
            Stream.of("first", "in time").forEach(name -> broker.publish(RUN, new Job(name)));
            await().until(() -> attempts.size() == 2);
            attempts.get("first").complete(Result.ok());
            await().until(settling::isDone);
            attempts.get("in time").complete(Result.ok());

            // Its timeout comes after the others'.
            broker.publish(RUN, new Job("late"));
            await().until(() ->
                    attempts.containsKey("late") && attempts.get("late").isCancelled());
        } finally {
            settled.complete(true);
        }
        broker.awaitQuiet();

        assertThat(broker.depth("jobs.dlq")).isOne();
        assertThat(broker.awaitDeadLetter(RUN).reason()).contains("timed out");
    }
}
