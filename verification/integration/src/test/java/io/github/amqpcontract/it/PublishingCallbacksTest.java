package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.error;
import static io.github.amqpcontract.it.IntegrationAssertions.failure;
import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Blocking calls end, and on time, whatever callbacks and interceptors do. */
@AmqpTest
class PublishingCallbacksTest {
    private static final Rpc<Job, Job, Void> ECHO = Rpc.of(Queue.classic("echo").dropPoison(), Job.class, Job.class);

    private final JobQueue line = JobQueue.on(Queue.classic("q").dropPoison());
    private final Contract contract = line.contract().and(Contract.of(ECHO));

    @Test
    void aThousandCallbacksMayEachMakeACall(TestBroker broker) {
        broker.start(Worker.builder(Contract.of(ECHO)).serve(ECHO, request -> Result.ok(request.payload())));
        Client client = broker.client(contract);

        assertAllOk(inCallbacks(broker, client, 1_000, () -> client.call(ECHO, job(1), ofMinutes(1))));
    }

    @Test
    void aThousandCallbacksMayEachPublishThroughAnInterceptor(TestBroker broker) {
        Client client = broker.connect(Client.builder(contract)
                .interceptPublish((message, next) -> next.apply(message).thenApply(result -> result)));

        assertAllOk(inCallbacks(broker, client, 1_000, () -> client.publish(line.jobs(), job(1))));
    }

    @Test
    void hundredsOfCallbacksMayWaitForALaterFuture(TestBroker broker) {
        Client client = broker.client(contract);
        CompletableFuture<Result<?, ?>> last = new CompletableFuture<>();

        var waiting = inCallbacks(broker, client, 300, last::join);
        var unused = client.publishAsync(line.jobs(), job(1)).thenAccept(last::complete);

        assertAllOk(waiting);
    }

    @Test
    void blockingCallsAndCloseGoOnWhileEveryCallbackIsStuck(TestBroker broker) {
        Client client = broker.connect(Client.builder(contract)
                .interceptPublish((message, next) -> next.apply(message))
                .interceptCall((request, next) -> next.apply(request)));
        AtomicInteger stuck = new AtomicInteger();
        try (HandlerLatch gate = new HandlerLatch()) {
            var unused = inCallbacks(broker, client, 1_000, () -> {
                stuck.incrementAndGet();
                return gate.passIgnoringInterrupts();
            });
            until(() -> stuck.get() > 0);

            assertThat(promptly(() -> client.publish(line.jobs(), job(1))).isOk())
                    .isTrue();
            assertThat(error(promptly(() -> client.call(ECHO, job(1), ofMillis(50)))))
                    .isInstanceOf(CallError.Timeout.class);
            broker.takeAll("echo");
            var unanswered = onOwnThread(() -> client.call(ECHO, job(1), ofMinutes(10)));
            broker.awaitDepth("echo", 1);
            client.close();

            assertThat(error(promptly(unanswered::join))).isInstanceOf(CallError.Cancelled.class);
            assertThat(stuck)
                    .as("none of these waited for its turn among the callbacks")
                    .hasValueLessThan(1_000);
        }
    }

    @Test
    void anInterceptorThatBlocksAfterTheOutcomeIsLeftBehind(TestBroker broker) {
        try (HandlerLatch gate = new HandlerLatch()) {
            Client client = broker.connect(Client.builder(contract)
                    .publishTimeout(ofMillis(200))
                    .interceptPublish((message, next) ->
                            next.apply(message).whenComplete((result, thrown) -> gate.passIgnoringInterrupts()))
                    .interceptCall((request, next) ->
                            next.apply(request).whenComplete((result, thrown) -> gate.passIgnoringInterrupts())));
            try (var held = broker.faults().withholdConfirms()) {
                assertThat(failure(promptly(() -> client.publish(line.jobs(), job(1)))))
                        .hasMessageContainingAll("TIMEOUT", "interceptor");
                assertThat(error(promptly(() -> client.call(ECHO, job(1), ofMillis(200)))))
                        .isInstanceOf(CallError.Timeout.class);
            }
        }
    }

    @Test
    void anInterceptorThatBlocksTheCallersThreadIsInterruptedAtTheTimeout(TestBroker broker) {
        AtomicInteger entered = new AtomicInteger();
        Client client = broker.connect(Client.builder(contract)
                .publishTimeout(ofMillis(200))
                .interceptPublish((message, next) -> {
                    entered.incrementAndGet();
                    try {
                        new CountDownLatch(1).await();
                    } catch (InterruptedException interrupted) {
                        Thread.currentThread().interrupt();
                    }
                    return next.apply(message);
                }));

        var results = promptly(() -> {
            var all = client.publishAll(
                    numbers(3).stream().map(n -> line.jobs().message(job(n))).toList());
            assertThat(Thread.interrupted()).as("the caller's interrupt flag").isFalse();
            return all;
        });

        assertThat(results).hasSize(3).allMatch(result -> failure(result).reason() == Reason.TIMEOUT);
        assertThat(entered).hasValue(1);
        assertThat(broker.depth("q")).isZero();
    }

    /** Confirms are held back until every callback is attached, so that none runs on the test's thread. */
    private List<CompletableFuture<Result<?, ?>>> inCallbacks(
            TestBroker broker, Client client, int count, Supplier<Result<?, ?>> work) {
        try (var held = broker.faults().withholdConfirms()) {
            var callbacks = numbers(count).stream()
                    .map(n -> client.publishAsync(line.jobs(), job(n)).<Result<?, ?>>thenApply(confirmed -> work.get()))
                    .toList();
            broker.awaitDepth("q", count);
            return callbacks;
        }
    }

    private static void assertAllOk(List<CompletableFuture<Result<?, ?>>> futures) {
        assertThat(CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)))
                .succeedsWithin(ofSeconds(90));
        assertThat(futures).allMatch(future -> future.join().isOk());
    }

    private static <T> T promptly(Supplier<T> call) {
        CompletableFuture<T> result = onOwnThread(call);
        assertThat(result).succeedsWithin(ofSeconds(20));
        return result.join();
    }

    private static <T> CompletableFuture<T> onOwnThread(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        });
    }
}
