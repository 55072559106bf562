package io.github.amqpcontract.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import java.io.IOException;
import java.util.Optional;

/**
 * One of amqp-client's own channels, from {@link Connections#openChannel()}, for tools that fetch messages themselves.
 * It ends with its connection and is never recovered, so a delivery tag cannot outlive its meaning.
 */
public final class PlainChannel implements AutoCloseable {
    private final Channel channel;
    private final Runnable release;

    private PlainChannel(Channel channel, Runnable release) {
        this.channel = channel;
        this.release = release;
    }

    static Result<PlainChannel, ContractError> open(ReconnectingConnection connection, Deadline deadline) {
        // A connection tells its users apart by identity, and every empty lambda is the same object.
        Runnable user = new Runnable() {
            @Override
            public void run() {}
        };
        try {
            return Result.ok(
                    new PlainChannel(connection.acquire(user, deadline).openChannel(), () -> connection.release(user)));
        } catch (IOException | RuntimeException failure) {
            connection.release(user);
            return Result.defect(failure);
        }
    }

    /** A fetched message as the rest of the library takes it. */
    public static Encoded encoded(GetResponse fetched) {
        Envelope envelope = fetched.getEnvelope();
        return MessageConversion.received(
                envelope.getExchange(), envelope.getRoutingKey(), fetched.getProps(), fetched.getBody());
    }

    /** Its methods throw as amqp-client's do. A consumer on it runs on the connection's thread, and must not block. */
    public Channel channel() {
        return channel;
    }

    /** A queue's messages and consumers. Empty if a quorum queue is slow to answer, for which the broker would say zero. */
    public Optional<AMQP.Queue.DeclareOk> counts(String queue) throws IOException {
        return QueueCounts.ask(channel, queue);
    }

    /** Closes the channel, which hands back what it has not acked. */
    @Override
    public void close() {
        OpenConnection.close(channel);
        release.run();
    }
}
