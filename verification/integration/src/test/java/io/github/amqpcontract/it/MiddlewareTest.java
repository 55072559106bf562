package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.failure;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Key;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

@AmqpTest
class MiddlewareTest {
    private final JobQueue line = JobQueue.quorum();
    private final Rpc<Job, Job, Void> rpc = Rpc.of(Queue.classic("rpc").dropPoison(), Job.class, Job.class);
    private final List<String> trail = new CopyOnWriteArrayList<>();

    private <T> Middleware<T> noting(String name) {
        return (delivery, next) -> {
            trail.add(name);
            var outcome = next.apply(delivery);
            trail.add(name + (outcome.isDefect() ? " saw a defect" : " saw none"));
            return outcome;
        };
    }

    @Test
    void runsInTheOrderAddedAndSeesAThrowAsADefect(TestBroker broker) {
        broker.start(Worker.builder(line.contract().and(Contract.of(rpc)))
                .use(noting("all"))
                .use(rpc.requests(), noting("rpc"))
                .use(line.jobs(), noting("one"))
                .serve(rpc, request -> Result.ok(job(1)))
                .handle(line.jobs(), delivery -> {
                    throw new IOException("boom");
                }));

        broker.publish(line.jobs(), job(1));

        assertThat(broker.awaitDeadLetter(line.jobs()).reason()).contains("boom");
        assertThat(trail).containsExactly("all", "one", "one saw a defect", "all saw a defect");
    }

    @Test
    void aSubstitutedPayloadIsValidatedAgain(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler();
        broker.start(line.worker(seen).use((delivery, next) -> {
            int number = ((Job) delivery.payload()).number();
            return next.apply(delivery.withPayload(number == 2 ? "another type" : job(number - 1)));
        }));

        line.fill(broker, 3);

        assertThat(broker.awaitDeadLetters(line.jobs(), 2))
                .allMatch(letter -> letter.reason().contains("middleware's payload is invalid"));
        assertThat(seen.await(1).numbers()).containsExactly(0);
    }

    @Test
    void passesContextToAnRpcAndCanStopIt(TestBroker broker) {
        Key<String> user = Key.named("user");
        broker.start(Worker.builder(Contract.of(rpc))
                .use((delivery, next) -> delivery.headers().get("user") instanceof String name
                        ? next.apply(delivery.with(user, name))
                        : Handler.reject("who?"))
                .serve(
                        rpc,
                        request -> Result.ok(new Job(1, request.context(user).orElseThrow()))));
        Client known = broker.connect(Client.builder(Contract.of(rpc))
                .interceptCall((request, next) -> next.apply(request.withHeader("user", "u-1"))));

        assertThat(known.call(rpc, job(1), ofMinutes(1)).getOrThrow().text()).isEqualTo("u-1");
        assertThat(IntegrationAssertions.cause(broker.client(Contract.of(rpc)).call(rpc, job(1), ofMinutes(1))))
                .hasMessageContaining("who?");
    }

    @Test
    void interceptorsPassContextSubstituteAndSeeTheOutcome(TestBroker broker) {
        Key<Integer> shift = Key.named("shift");
        Client client = broker.connect(line.client()
                .interceptPublish((message, next) -> next.apply(message.with(shift, -1))
                        .thenApply(outcome -> {
                            trail.add(outcome.isOk() ? "ok" : "failed");
                            return outcome;
                        }))
                .interceptPublish(
                        line.jobs(),
                        (message, next) -> next.apply(
                                message.withPayload(job(((Job) message.payload().orElseThrow()).number()
                                        + message.context(shift).orElseThrow())))));

        assertThat(client.publish(line.jobs(), job(5)).isOk()).isTrue();
        assertThat(client.publish(line.jobs(), job(0)).isErr()).isTrue();

        assertThat(trail).containsExactly("ok", "failed");
        assertThat(line.takeAll(broker)).containsExactly(4);
    }

    @Test
    void anInterceptorThatThrowsOrHangsGivesADefect(TestBroker broker) {
        Client client =
                broker.connect(line.client().publishTimeout(ofMillis(50)).interceptPublish((message, next) -> {
                    if (message.payload().orElseThrow().equals(job(0))) {
                        throw new IllegalStateException("boom");
                    }
                    return new CompletableFuture<>();
                }));

        assertThat(IntegrationAssertions.cause(
                        client.publishAsync(line.jobs(), job(0)).join()))
                .hasMessage("boom");
        assertThat(failure(client.publish(line.jobs(), job(1))).reason()).isEqualTo(Reason.TIMEOUT);
    }

    @Test
    void aCallInterceptorMayAnswerByItselfWithinTheSchema(TestBroker broker) {
        Client client = broker.connect(Client.builder(Contract.of(rpc))
                .interceptCall(
                        rpc,
                        (request, next) -> CompletableFuture.completedFuture(
                                Result.ok(request.payload().orElseThrow().equals(job(0)) ? job(9) : "wrong"))));

        assertThat(client.call(rpc, job(0), ofMinutes(1)).getOrThrow()).isEqualTo(job(9));
        assertThat(client.call(rpc, job(1), ofMinutes(1)).isDefect()).isTrue();
    }
}
