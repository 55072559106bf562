package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import org.junit.jupiter.api.Test;

@AmqpTest
class OutboxCausationTest extends DatabaseTest {
    record Note(String text) {}

    private static final Command<Note> IN = Command.of(Queue.classic("in").dropPoison(), Note.class);
    private static final Command<Note> OUT = Command.of(Queue.classic("out").dropPoison(), Note.class);

    @Test
    void onlyARowThatAHandlerAddsNamesTheHandledMessageAsItsCause(TestBroker broker) throws Exception {
        Client client = broker.client(Contract.of(IN, OUT));
        start(outbox.dispatcher(client));
        broker.start(Worker.builder(Contract.of(IN))
                .handle(
                        IN,
                        Inbox.of(database)
                                .once((delivery, connection) ->
                                        Handler.after(outbox.add(connection, OUT, delivery.payload())))));

        client.publish(IN.message(new Note("a")).messageId("first")).getOrThrow();
        broker.awaitQuiet();
        commit(connection -> outbox.add(connection, OUT, new Note("b")).getOrThrow());
        broker.awaitQuiet();

        assertThat(broker.takeAll("out"))
                .extracting((Encoded message) -> message.headers().get("x-amqp-contract-caused-by"))
                .containsExactly("first", null);
    }
}
