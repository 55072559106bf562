package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import org.junit.jupiter.api.Test;

@AmqpTest
class HandlerTimeoutTest {
    private final JobQueue line = JobQueue.retrying(Retry.immediateRequeue().maxRetries(1));

    @Test
    void takesWorkBackFromAHandlerThatIgnoresItsInterrupt(TestBroker broker) {
        line.fill(broker, 5);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen =
                    new RecordingHandler(delivery -> delivery.payload().number() == 0 && delivery.attempt() == 1
                            ? gate.passIgnoringInterrupts().flatMap(open -> Handler.reject("a late result"))
                            : Result.ok());
            Worker worker = broker.start(
                    line.worker(seen, options -> options.concurrency(1).handlerTimeout(ofSeconds(1))));

            seen.await(6);
            broker.awaitIdle(line.jobs());
            assertThat(worker.health().abandonedThreads()).isEqualTo(1);
            gate.open();

            until(() -> worker.health().abandonedThreads() == 0);
            worker.close();
            assertThat(broker.depth("q.dlq")).isZero();
        }
    }

    @Test
    void timeoutsUseUpTheRetries(TestBroker broker) {
        try (var gate = new HandlerLatch()) {
            Worker worker =
                    broker.start(line.worker(delivery -> gate.pass(), options -> options.handlerTimeout(ofMillis(30))));

            broker.publish(line.jobs(), job(1));

            DeadLetter letter = broker.awaitDeadLetter(line.jobs());
            assertThat(letter.reason() + ", " + letter.attempts()).isEqualTo("the handler timed out after 30 ms, 2");
            until(() -> worker.health().abandonedThreads() == 0);
        }
    }

    @Test
    void abandonedThreadsAreBounded(TestBroker broker) {
        line.fill(broker, 10);
        try (var gate = new HandlerLatch()) {
            RecordingHandler seen = new RecordingHandler(delivery -> gate.passIgnoringInterrupts());
            Worker worker = broker.start(line.worker(
                    seen, options -> options.concurrency(1).maxAbandoned(3).handlerTimeout(ofMillis(30))));

            until(() -> worker.health().state() == State.BLOCKED);
            seen.await(3);
            staysTrue(() -> seen.count() == 3);
            gate.open();

            broker.awaitIdle(line.jobs());
            until(() -> worker.health().state() == State.RUNNING);
        }
    }
}
