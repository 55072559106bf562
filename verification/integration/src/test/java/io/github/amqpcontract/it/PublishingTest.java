package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.failure;
import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.staysTrue;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.client.Resend;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

@AmqpTest
class PublishingTest {
    private final JobQueue line = JobQueue.quorum();

    @Test
    void okMeansThatTheMessageIsInItsQueue(TestBroker broker) {
        Confirmed confirmed =
                broker.client(line.contract()).publish(line.jobs(), job(7)).getOrThrow();

        Encoded stored = broker.takeAll("q").get(0);
        assertThat(stored.messageId()).contains(confirmed.messageId());
        assertThat(stored.isPersistent()).isTrue();
        assertThat(stored.contentType()).contains("application/json");
        assertThat(stored.body()).asString(UTF_8).isEqualTo("{\"number\":7,\"text\":\"\"}");
    }

    @Test
    void aBadMessageFailsAloneAndNamesItsField(TestBroker broker) {
        Outgoing<Job> good = line.jobs().message(job(1));

        var results = broker.client(line.contract())
                .publishAll(List.of(
                        good,
                        good.correlationId("c".repeat(256)),
                        good,
                        good.header("when", UUID.randomUUID()),
                        good,
                        good.header("CC", "other"),
                        good,
                        good.payload(job(-1)),
                        good,
                        good.header("big", "x".repeat(200_000)),
                        good));

        assertThat(results.stream()
                        .map(result -> result.match(
                                ok -> "ok", invalid -> invalid.issues().get(0).path(), Throwable::toString)))
                .containsExactly(
                        "ok",
                        "correlationId",
                        "ok",
                        "headers.when",
                        "ok",
                        "headers.CC",
                        "ok",
                        "number",
                        "ok",
                        "headers",
                        "ok");
        assertThat(broker.depth("q")).isEqualTo(6);
    }

    @Test
    void fillsTheKeyFromThePayloadOrRefusesIt(TestBroker broker) {
        Event<Job> event = Event.of(JobQueue.EXCHANGE, "{text}", Job.class);
        Client client = broker.client(Contract.of(event.consumedBy(line.queue())));

        assertThat(client.publish(event, new Job(1, "eu")).getOrThrow().routingKey())
                .isEqualTo("eu");
        assertThat(IntegrationAssertions.error(client.publish(event, new Job(1, "é".repeat(128))))
                        .toString())
                .contains("routingKey", "255");
        assertThat(IntegrationAssertions.error(client.publish(event, new Job(1, "a.b")))
                        .toString())
                .contains("text", "dot");
        assertThat(IntegrationAssertions.error(client.publish(event, new Job(1, "")))
                        .toString())
                .contains("text", "empty");
        assertThat(broker.depth("q")).isEqualTo(1);
    }

    @Test
    void exactlyTheReturnedMessagesFailEvenUnderOneId(TestBroker broker) {
        Event<Job> event = Event.of(JobQueue.EXCHANGE, "job.{text}", Job.class);
        Client client = broker.client(Contract.of(event.consumedBy(line.queue(), "job.yes")));

        var results = client.publishAll(numbers(600).stream()
                .map(n -> event.message(new Job(n, n % 3 == 0 ? "no" : "yes")).messageId("same"))
                .toList());

        for (int n = 0; n < 600; n++) {
            assertThat(results.get(n).isOk()).as("message %d", n).isEqualTo(n % 3 != 0);
        }
        assertThat(failure(results.get(0)).reason()).isEqualTo(Reason.UNROUTABLE);
        assertThat(failure(results.get(0)).maybeDelivered()).isFalse();
        assertThat(broker.depth("q")).isEqualTo(400);
    }

    @Test
    void anEventMayAllowHavingNoSubscriber(TestBroker broker) {
        Event<Job> external = Event.of(JobQueue.EXCHANGE, "a", Job.class).externalConsumers();
        Event<Job> optional =
                Event.of(JobQueue.EXCHANGE, "b", Job.class).externalConsumers().allowUnrouted();
        Client client = broker.client(Contract.of(external, optional));

        assertThat(failure(client.publish(external, job(1))).reason()).isEqualTo(Reason.UNROUTABLE);
        assertThat(client.publish(optional, job(1)).isOk()).isTrue();
    }

    @Test
    void manyThreadsEachKeepTheirOrder(TestBroker broker) {
        Client client = broker.client(line.contract());

        List<CompletableFuture<Void>> threads = numbers(8).stream()
                .map(thread -> CompletableFuture.runAsync(
                        () -> numbers(100).stream()
                                .map(n -> client.publishAsync(line.jobs(), job(thread * 100 + n)))
                                .toList()
                                .forEach(sent -> sent.join().getOrThrow()),
                        task -> new Thread(task).start()))
                .toList();
        threads.forEach(CompletableFuture::join);

        List<Integer> stored = line.takeAll(broker);
        assertThat(stored).containsExactlyInAnyOrderElementsOf(numbers(800));
        assertThat(stored.stream().collect(Collectors.groupingBy(n -> n / 100)).values())
                .allSatisfy(own -> assertThat(own).isSorted());
    }

    @Test
    void aCallbackMayBlockOnAnotherPublish(TestBroker broker) {
        Client client = broker.client(line.contract());
        CompletableFuture<Result<Confirmed, ValidationError>> second;
        try (var held = broker.faults().withholdConfirms()) {
            second = client.publishAsync(line.jobs(), job(1))
                    .thenApply(first -> client.publishAsync(line.jobs(), job(2)).join());
        }

        assertThat(second.join().isOk()).isTrue();
    }

    @Test
    void builderDefaultsYieldToAMessagesOwnOptions(TestBroker broker) {
        Client client = broker.connect(
                line.client().defaultHeader("app", "shop").defaultPriority(3).defaultExpiration(ofMinutes(5)));

        client.publish(line.jobs(), job(1)).getOrThrow();
        client.publish(line.jobs()
                        .message(job(2))
                        .header("app", "own")
                        .priority(1)
                        .expiration(ofMinutes(9)))
                .getOrThrow();

        assertThat(broker.takeAll("q").stream()
                        .map(raw ->
                                raw.headers().get("app") + " " + raw.priority().orElse(-1) + " "
                                        + raw.expiration().orElseThrow()))
                .containsExactly("shop 3 PT5M", "own 1 PT9M");
    }

    @Test
    void aDeletedExchangeFailsOnlyItsOwnMessages(TestBroker broker) {
        Command<Job> doomed =
                Command.of(Exchange.direct("doomed"), "k", Queue.quorum("other").dropPoison(), Job.class);
        Client client = broker.client(line.contract().and(Contract.of(doomed)));
        broker.deleteExchange("doomed");

        var results = client.publishAll(numbers(200).stream()
                .map(n -> (n % 2 == 0 ? line.jobs() : doomed).message(job(n)))
                .toList());

        for (int n = 0; n < 200; n += 2) {
            assertThat(results.get(n).isOk()).isTrue();
            assertThat(failure(results.get(n + 1))).hasMessageContaining("no exchange 'doomed'");
            assertThat(failure(results.get(n + 1)).reason()).isEqualTo(Reason.REFUSED);
        }
        assertThat(broker.depth("q")).isEqualTo(100);
    }

    @Test
    void resendsAfterAReturnUnderTheSameIdWhenAsked(TestBroker broker) {
        Event<Job> event = Event.of(JobQueue.EXCHANGE, "job.q", Job.class).externalConsumers();
        Client client = broker.connect(Client.builder(Contract.of(event))
                .resend(Resend.on(Reason.UNROUTABLE).maxResends(10_000).backoff(ofMillis(5), ofMillis(20))));
        Outgoing<Job> message = event.message(job(1));

        var sent = client.publishAsync(message);
        staysTrue(() -> !sent.isDone());
        broker.declare(line.contract());

        assertThat(sent.join().isOk()).isTrue();
        assertThat(broker.takeAll("q"))
                .singleElement()
                .satisfies(raw -> assertThat(raw.messageId()).contains(message.messageId()));
    }

    @Test
    void resendingAfterANackIsBounded(TestBroker broker) {
        JobQueue full =
                JobQueue.on(Queue.classic("full").maxLength(0).rejectPublish().dropPoison());
        Queue witness = Queue.quorum("witness");
        Client client = broker.connect(Client.builder(
                        full.contract().and(Contract.of(Binding.of(JobQueue.EXCHANGE, witness, "#"))))
                .resend(Resend.on(Reason.NACKED).maxResends(2).backoff(ofMillis(1), ofMillis(2))));

        assertThat(failure(client.publish(full.jobs(), job(1))).reason()).isEqualTo(Reason.NACKED);

        broker.awaitDepth("witness", 3);
    }

    @Test
    void anInterruptIsADefectAndKeepsItsFlag(TestBroker broker) {
        Client client = broker.client(line.contract());

        Thread.currentThread().interrupt();
        var result = client.publish(line.jobs(), job(1));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure(result).reason()).isEqualTo(Reason.INTERRUPTED);
    }

    @Test
    void closingFinishesWhatIsUnderWayAndRefusesTheRest(TestBroker broker) {
        Client client = broker.client(line.contract());
        var sent = numbers(300).stream()
                .map(n -> client.publishAsync(line.jobs(), job(n)))
                .toList();

        client.close();

        assertThat(sent).allMatch(each -> each.join().isOk());
        PublishFailure late = failure(client.publish(line.jobs(), job(1)));
        assertThat(late.reason()).isEqualTo(Reason.CLOSED);
        assertThat(late.maybeDelivered()).isFalse();
        until(() -> broker.connections() == 0);
    }

    @Test
    void aCommandCanGoStraightToItsQueueWithItsProperties(TestBroker broker) {
        var jobs = Command.of(Queue.quorum("straight").deadLetterQueue(), JobQueue.Job.class);
        Instant noon = Instant.parse("2026-01-02T12:00:00Z");
        RecordingHandler seen = new RecordingHandler();
        broker.start(Worker.builder(Contract.of(jobs)).handle(jobs, seen));

        broker.client(Contract.of(jobs))
                .publish(jobs.message(job(1)).type("job").appId("shop").timestamp(noon))
                .getOrThrow();

        Encoded raw = seen.await(1).all().get(0).raw();
        assertThat(raw.exchange()).isEmpty();
        assertThat(raw.type()).contains("job");
        assertThat(raw.appId()).contains("shop");
        assertThat(raw.timestamp()).contains(noon);
    }

    @Test
    void nullsComeBackAsValues(TestBroker broker) {
        Client client = broker.client(line.contract());

        assertThat(client.publish(line.jobs(), null).isErr()).isTrue();
        assertThat(client.publish((Outgoing<?>) null).isDefect()).isTrue();
        assertThat(client.publishAsync((Encoded) null).join().isDefect()).isTrue();
        assertThat(Client.builder(null).uri(broker.uri()).connect().isErr()).isTrue();
        assertThat(Worker.builder(line.contract())
                        .uri(broker.uri())
                        .handle(null, null)
                        .start()
                        .isErr())
                .isTrue();
    }

    @Test
    void messagesPastALimitAreErrs(TestBroker broker) {
        Client client = broker.connect(
                line.client().limits(Limits.defaults().maxBodyBytes(100).maxHeaderBytes(50)));

        assertThat(IntegrationAssertions.error(client.publish(line.jobs(), new Job(1, "x".repeat(100))))
                        .toString())
                .contains("maxBodyBytes");
        assertThat(IntegrationAssertions.error(
                                client.publish(line.jobs().message(job(1)).header("h", "x".repeat(50))))
                        .toString())
                .contains("maxHeaderBytes");
        assertThat(broker.depth("q")).isZero();
    }
}
