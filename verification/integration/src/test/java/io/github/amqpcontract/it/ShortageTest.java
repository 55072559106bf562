package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The worker runs short of threads or memory, or users' code gets stuck. No message and no other queue pays for it. */
@AmqpTest
class ShortageTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void anExecutorThatCannotMakeAThreadIsAskedAgain(TestBroker broker) {
        line.fill(broker, 5);
        AtomicBoolean atLimit = new AtomicBoolean(true);
        RecordingHandler seen = new RecordingHandler();
        Worker worker = broker.start(line.worker(seen).executor(task -> {
            if (atLimit.get()) {
                throw new OutOfMemoryError("unable to create native thread");
            }
            new Thread(task).start();
        }));

        until(() -> worker.health().cause().orElse("").contains("the executor refuses handlers"));
        atLimit.set(false);

        seen.await(5);
        until(() -> worker.health().state() == Health.State.RUNNING);
    }

    @Test
    void aHandlerOrAKeyThatRunsOutOfMemoryUsesNoAttempt(TestBroker broker) {
        line.fill(broker, 3);
        AtomicInteger keys = new AtomicInteger();
        AtomicInteger handlers = new AtomicInteger();
        RecordingHandler seen = new RecordingHandler(delivery -> {
            if (handlers.incrementAndGet() <= 2) {
                throw new IllegalStateException(new OutOfMemoryError("planted"));
            }
            return Result.ok();
        });

        broker.start(line.worker(
                seen,
                options -> options.orderedBy(job -> {
                    if (keys.incrementAndGet() <= 2) {
                        throw new OutOfMemoryError("planted");
                    }
                    return "one key";
                })));

        assertThat(seen.await(5).numbers()).containsExactly(0, 0, 0, 1, 2);
        assertThat(seen.attempts()).containsOnly(1);
        assertThat(broker.depth("q.dlq")).isZero();
    }

    @Test
    void aStreamWhoseCheckpointIsStuckHoldsUpNoOtherQueue(TestBroker broker) {
        JobQueue stream = JobQueue.on(Queue.stream("s").deadLetterQueue());
        try (var query = new HandlerLatch()) {
            AtomicBoolean saving = new AtomicBoolean();
            broker.start(Worker.builder(line.contract().and(stream.contract()))
                    .handle(line.jobs(), delivery -> Handler.reject("no"))
                    .handle(
                            stream.jobs(),
                            delivery -> query.passIgnoringInterrupts(),
                            options -> options.handlerTimeout(ofMillis(30)).checkpoint(OptionalLong::empty, offset -> {
                                saving.set(true);
                                query.passIgnoringInterrupts().getOrThrow();
                            })));
            broker.publish(stream.jobs(), job(0));
            until(saving::get);

            line.fill(broker, 30);

            broker.awaitDeadLetters(line.jobs(), 30);
        }
    }

    @Test
    void aStuckListenerHoldsUpNoOtherQueue(TestBroker broker) {
        JobQueue other = JobQueue.on(Queue.quorum("other").deadLetterQueue());
        try (var stuck = new HandlerLatch()) {
            AtomicBoolean listening = new AtomicBoolean();
            Handler<Job> reject = delivery -> Handler.reject("no");
            broker.start(Worker.builder(line.contract().and(other.contract()))
                    .handle(line.jobs(), reject)
                    .handle(other.jobs(), reject)
                    .onSettled(settlement -> {
                        if (settlement.queue().equals(other.queue())) {
                            listening.set(true);
                            stuck.passIgnoringInterrupts().getOrThrow();
                        }
                    }));
            broker.publish(other.jobs(), job(0));
            until(listening::get);

            line.fill(broker, 30);

            broker.awaitDeadLetters(line.jobs(), 30);
        }
    }
}
