package io.github.amqpcontract.protobuf;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Selection;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.protobuf.generated.Payments.Declined;
import io.github.amqpcontract.protobuf.generated.Payments.Paid;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Protobuf, bytes and text on every way that a message can take. */
@AmqpTest
class FormatsOnABrokerTest {
    record Sample<T>(Schema<T> schema, T payload, String contentType) {
        Command<T> command() {
            return Command.of(Exchange.topic("work"), "job", Queue.quorum("q").deadLetterQueue(), schema);
        }

        @Override
        public String toString() {
            return contentType;
        }
    }

    private static final Schema<Paid> PAID = Protobuf.schema(Paid.getDefaultInstance());

    static Stream<Sample<?>> samples() {
        return Stream.of(
                new Sample<>(
                        PAID, Paid.newBuilder().setOrderId("Ä-1").setCents(-5).build(), "application/x-protobuf"),
                new Sample<>(Schema.bytes(), new byte[] {0, -1, -2}, "application/octet-stream"),
                new Sample<>(Schema.text(), "Grüße 🚚", "text/plain; charset=utf-8"));
    }

    @ParameterizedTest
    @MethodSource("samples")
    <T> void survivesTheOutboxCompressionADeadLetterQueueAndAReplay(Sample<T> sample, TestBroker broker)
            throws SQLException, InterruptedException {
        Command<T> job = sample.command();
        BlockingQueue<Delivery<T>> delivered = new LinkedBlockingQueue<>();
        AtomicBoolean fixed = new AtomicBoolean();
        broker.start(Worker.builder(Contract.of(job))
                .handle(
                        job,
                        delivery -> fixed.get() && delivered.add(delivery) ? Result.ok() : Handler.reject("not yet")));
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID());

        try (Connection connection = database.getConnection()) {
            JdbcSchema.migrate(database).getOrThrow();
            Outbox outbox = Outbox.of(database);
            connection.setAutoCommit(false);
            outbox.add(connection, job.message(sample.payload).compression(Compression.GZIP))
                    .getOrThrow();
            connection.commit();
            try (OutboxDispatcher unused =
                    outbox.dispatcher(broker.client(Contract.of(job))).start().getOrThrow()) {
                broker.awaitDepth("q.dlq", 1);
            }
        }
        fixed.set(true);
        DeadLetterQueue letters =
                DeadLetterQueue.of(Connections.builder().uri(broker.uri()).build(), "q.dlq");
        letters.replay(letters.list(Selection.all()).getOrThrow().selection()).getOrThrow();

        Delivery<T> delivery = delivered.poll(30, TimeUnit.SECONDS);
        assertThat(delivery.payload()).isEqualTo(sample.payload);
        assertThat(delivery.raw().contentType()).contains(sample.contentType);
        assertThat(delivery.raw().contentEncoding()).contains("gzip");
    }

    @ParameterizedTest
    @MethodSource("samples")
    <T> void isARequestAReplyAndADeclaredError(Sample<T> sample, TestBroker broker) {
        Rpc<T, T, T> echo = Rpc.of(Queue.classic("echo").dropPoison(), sample.schema, sample.schema, sample.schema);
        AtomicBoolean failing = new AtomicBoolean();
        broker.start(Worker.builder(Contract.of(echo))
                .serve(
                        echo,
                        request -> failing.getAndSet(true)
                                ? Result.err(request.payload())
                                : Result.ok(request.payload())));
        Client client = broker.client(Contract.of(echo));

        assertThat(client.call(echo, sample.payload, ofSeconds(30)).getOrThrow())
                .isEqualTo(sample.payload);
        Object error = client.call(echo, sample.payload, ofSeconds(30))
                .match(
                        reply -> "a reply",
                        failure -> failure instanceof CallError.Declared<T> declared ? declared.error() : failure,
                        defect -> defect);
        assertThat(error).isEqualTo(sample.payload);
    }

    @Test
    void aCallerHearsOfAFailedServerWhateverTheFormat(TestBroker broker) {
        Rpc<Paid, Paid, Declined> charge = Rpc.of(
                Queue.classic("charge").dropPoison(), PAID, PAID, Protobuf.schema(Declined.getDefaultInstance()));
        broker.start(Worker.builder(Contract.of(charge)).serve(charge, request -> request.reject("closed")));

        assertThat(broker.client(Contract.of(charge))
                        .call(charge, Paid.getDefaultInstance(), ofSeconds(30))
                        .toString())
                .contains("Defect", "closed");
    }

    @Test
    void aMalformedBodyIsDeadLetteredWithItsReasonAndItsBytes(TestBroker broker) {
        Command<Paid> job = Command.of(Queue.quorum("q").deadLetterQueue(), PAID);
        broker.start(Worker.builder(Contract.of(job)).handle(job, delivery -> Result.ok()));
        byte[] cutShort = {10, 5, 'a'};

        broker.publish(Encoded.builder("", "q").body(cutShort).build());

        DeadLetter letter = broker.awaitDeadLetter(job);
        assertThat(letter.kind()).isEqualTo("invalid");
        assertThat(letter.reason()).contains("not valid application/x-protobuf");
        assertThat(letter.raw().body()).isEqualTo(cutShort);
    }
}
