package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.failure;
import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.ContentHeaderPropertyWriter;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ErrorCode;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.CallFailure;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.RpcHandler;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.constraints.Min;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@AmqpTest
class RpcTest {
    public record Total(@Min(0) long cents) {}

    public sealed interface Problem {
        record UnknownSku(String sku) implements Problem {}

        @ErrorCode("GONE")
        record SoldOut(@Min(0) int days) implements Problem {}
    }

    private final Rpc<Job, Total, Problem> rpc = Rpc.of(
            Queue.classic("q").retry(Retry.immediateRequeue()).deadLetterQueue(),
            Job.class,
            Total.class,
            Problem.class);
    private final Contract contract = Contract.of(rpc);
    private final Duration patience = ofMinutes(2);

    private Client serve(TestBroker broker, RpcHandler<Job, Total, Problem> handler) {
        broker.start(Worker.builder(contract).serve(rpc, handler));
        return broker.client(contract);
    }

    @Test
    void manyCallsAtOnceEachGetTheirOwnReply(TestBroker broker) {
        Client client =
                serve(broker, request -> Result.ok(new Total(request.payload().number())));

        var calls = numbers(500).stream()
                .map(n -> client.callAsync(rpc, job(n), patience))
                .toList();

        assertThat(calls.stream().map(call -> (int) call.join().getOrThrow().cents()))
                .isEqualTo(numbers(500));
    }

    @Test
    void aRequestIsTransientUnlessItsCallerSaysOtherwise(TestBroker broker) {
        Client client =
                serve(broker, request -> Result.ok(new Total(request.raw().isPersistent() ? 2 : 1)));

        assertThat(client.call(rpc, job(1), patience).getOrThrow()).isEqualTo(new Total(1));
        assertThat(client.callWith(rpc, rpc.message(job(1)).persistent(true), patience)
                        .getOrThrow())
                .isEqualTo(new Total(2));
    }

    @Test
    void declaredErrorsComeBackTyped(TestBroker broker) {
        List<Problem> problems = List.of(new Problem.UnknownSku("S"), new Problem.SoldOut(3));
        Client client = serve(
                broker, request -> Result.err(problems.get(request.payload().number())));

        assertThat(numbers(2).stream().map(n -> IntegrationAssertions.error(client.call(rpc, job(n), patience))))
                .containsExactly(new CallError.Declared<>(problems.get(0)), new CallError.Declared<>(problems.get(1)));
        assertThat(rpc.errors()).containsOnlyKeys("UNKNOWN_SKU", "GONE");
        assertThat(broker.depth("q.dlq")).isZero();
    }

    @Test
    void anInvalidRequestIsNotSent(TestBroker broker) {
        assertThat(IntegrationAssertions.error(broker.client(contract).call(rpc, job(-1), patience)))
                .isInstanceOf(CallError.Invalid.class);
        assertThat(broker.depth("q")).isZero();
    }

    @Test
    void theCallerHearsAtOnceOfEveryServerFailureAndSeesNoException(TestBroker broker) {
        Client client = serve(broker, request -> switch (request.payload().number()) {
            case 0 -> request.reject("not for sale");
            case 1 -> throw new IllegalStateException("secret detail");
            case 2 -> Result.ok(new Total(-1));
            case 3 -> Result.err(new Problem.SoldOut(-1));
            case 4 -> request.retry("still busy");
            default -> null;
        });

        List<Throwable> causes = numbers(6).stream()
                .map(n -> IntegrationAssertions.cause(client.call(rpc, job(n), patience)))
                .toList();

        assertThat(causes)
                .allSatisfy(cause -> assertThat(cause)
                        .isInstanceOf(CallFailure.class)
                        .hasMessageNotContainingAny("secret", "Exception"));
        assertThat(causes.get(0)).hasMessageContaining("not for sale");
        assertThat(causes.get(2)).hasMessageContaining("reply is invalid");
        assertThat(causes.get(4)).hasMessageContaining("still busy");
        assertThat(broker.awaitDeadLetters(rpc.requests(), 6).toString()).contains("secret detail");
    }

    @Test
    void aRetriedRequestStillGetsItsReply(TestBroker broker) {
        Client client = serve(
                broker,
                request -> request.attempt() < 3 ? request.retry("busy") : Result.ok(new Total(request.attempt())));

        assertThat(client.call(rpc, job(1), patience).getOrThrow()).isEqualTo(new Total(3));
    }

    @Test
    void aReplyThatBreaksTheCallersSchemaIsADefect(TestBroker broker) {
        Rpc<Job, Job, Void> drifted = Rpc.of(rpc.requests().queue(), Job.class, Job.class);
        broker.start(Worker.builder(Contract.of(drifted)).serve(drifted, request -> Result.ok(job(1))));

        assertThat(IntegrationAssertions.cause(broker.client(contract).call(rpc, job(1), patience)))
                .hasMessageContainingAll("invalid", "cents");
    }

    @Test
    void aRequestExpiresWithItsTimeout(TestBroker broker) {
        Client client = broker.client(contract);

        assertThat(IntegrationAssertions.error(client.call(rpc, job(1), ofSeconds(1))))
                .isEqualTo(new CallError.Timeout<>(ofSeconds(1)));

        assertThat(broker.awaitDeadLetter(rpc.requests()).kind()).isEqualTo("expired");
    }

    @Test
    void aLateReplyIsDropped(TestBroker broker) {
        try (var gate = new HandlerLatch()) {
            Client client = serve(
                    broker,
                    request -> gate.pass()
                            .match(open -> Result.ok(new Total(request.payload().number())), any -> null, any -> null));
            assertThat(client.call(rpc, job(1), ofMillis(500)).isErr()).isTrue();

            gate.open();
            broker.awaitIdle(rpc.requests());

            assertThat(client.call(rpc, job(2), patience).getOrThrow()).isEqualTo(new Total(2));
        }
    }

    @Test
    void aLostConnectionAndClosingSettlePendingCalls(TestBroker broker) {
        Client client = broker.client(contract);
        var cut = client.callAsync(rpc, job(1), patience);
        broker.awaitDepth("q", 1);
        broker.faults().cutConnections();
        assertThat(failure(cut.join()).reason()).isEqualTo(Reason.CONNECTION_LOST);

        var cancelled = client.callAsync(rpc, job(2), patience);
        broker.awaitDepth("q", 2);
        client.close();

        assertThat(IntegrationAssertions.error(cancelled.join())).isEqualTo(new CallError.Cancelled<>());
    }

    @Test
    void aRequestWithNoReplyAddressIsDeadLetteredBeforeItsHandler(TestBroker broker) {
        serve(broker, request -> request.reject("the handler ran"));

        broker.publish(rpc.requests(), job(1));

        assertThat(broker.awaitDeadLetter(rpc.requests()).reason()).contains("no reply address");
    }

    @Test
    void aCorrelationIdThatIsNotTextIsRefusedByName(TestBroker broker) throws Exception {
        serve(broker, request -> Result.ok(new Total(1)));
        broker.channel().queueDeclare("replies", true, false, false, null);
        AMQP.BasicProperties binaryId = new AMQP.BasicProperties() {
            @Override
            public void writePropertiesTo(ContentHeaderPropertyWriter writer) throws IOException {
                for (int property = 0; property < 14; property++) {
                    writer.writePresence(property == 5 || property == 6); // the correlation id and reply-to
                }
                writer.finishPresence();
                writer.writeOctet(16);
                for (int i = 0; i < 16; i++) {
                    writer.writeOctet(0xF0 + i);
                }
                writer.writeShortstr("replies");
            }
        };

        broker.channel()
                .basicPublish(
                        "",
                        rpc.requests().queue().name(),
                        binaryId,
                        rpc.message(job(1)).encode().getOrThrow().body());

        assertThat(broker.awaitDeadLetter(rpc.requests()).reason()).contains("correlation id is not UTF-8");
        assertThat(broker.depth("replies")).isZero();
    }

    @Test
    void aMadeUpReplyAddressHarmsNoOtherCall(TestBroker broker) {
        Client client = serve(broker, request -> Result.ok(new Total(1)));

        Stream.of("nowhere", "amq.rabbitmq.reply-to.x", "amq.rabbitmq.reply-to.AAAA.AAAA")
                .forEach(address -> broker.publish(rpc.message(job(1)).encode().getOrThrow().toBuilder()
                        .replyTo(address)
                        .build()));

        broker.awaitIdle(rpc.requests());
        assertThat(client.call(rpc, job(1), patience).isOk()).isTrue();
    }

    @Test
    void aRequestWhoseReplyAddressIsAQueueOfTheContractIsRefused(TestBroker broker) {
        JobQueue other = JobQueue.on(
                Queue.classic("other").retry(JobQueue.backoff(20_000)).deadLetterQueue());
        List<String> addresses = List.of("other", "other.dlq", "other-wait-20000ms", "q");
        AtomicInteger served = new AtomicInteger();
        Worker worker = broker.start(Worker.builder(Contract.of(rpc, other.jobs()))
                .partial()
                .serve(rpc, request -> Result.ok(new Total(served.incrementAndGet()))));

        addresses.forEach(address -> broker.publish(rpc.message(job(1)).encode().getOrThrow().toBuilder()
                .replyTo(address)
                .build()));

        assertThat(broker.awaitDeadLetters(rpc.requests(), addresses.size())).allSatisfy(letter -> {
            assertThat(letter.kind()).isEqualTo("invalid");
            assertThat(letter.reason()).contains("reply address");
        });
        worker.close();
        assertThat(served).hasValue(0);
        assertThat(addresses.stream().map(broker::depth)).containsOnly(0L);
    }

    @Test
    void aHundredThousandTimedOutCallsLeaveNothingBehind(TestBroker broker) throws Exception {
        assertThat(SmallHeapJvm.finish(SmallHeapJvm.start(Caller.class, broker.directUri()), 0))
                .contains("the heap is level");
    }

    static final class Caller {
        private Caller() {}

        public static void main(String[] arguments) {
            Rpc<Job, Total, Void> unserved = Rpc.of(Queue.classic("q").dropPoison(), Job.class, Total.class);
            try (Client client = Client.builder(Contract.of(unserved))
                    .uri(arguments[0])
                    .persistent(false)
                    .connect()
                    .getOrThrow()) {
                timeOut(client, unserved, 1);
                long before = heap();
                timeOut(client, unserved, 20);
                // amqp-client remembers each request until its confirm, which may come well after our timeout.
                until(() -> heap() - before < 1_000_000);
                System.out.println("the heap is level");
            }
        }

        private static void timeOut(Client client, Rpc<Job, Total, Void> rpc, int batches) {
            for (int batch = 0; batch < batches; batch++) {
                var calls = numbers(5_000).stream()
                        .map(n -> client.callAsync(rpc, job(n), ofMillis(20)))
                        .toList();
                assertThat(calls)
                        .allMatch(call -> IntegrationAssertions.error(call.join()) instanceof CallError.Timeout);
            }
        }

        private static long heap() {
            System.gc();
            return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        }
    }
}
