package io.github.amqpcontract.client.connection;

import com.google.errorprone.annotations.CheckReturnValue;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One of amqp-client's own channels, for tools that fetch messages themselves.
 * It ends with its connection and is never recovered, so a delivery tag cannot outlive its meaning.
 */
public final class PlainChannel implements AutoCloseable {
    /** Implemented by {@code Connections}, which installs it before the first of them exists. */
    public interface Access {
        Result<PlainChannel, ContractError> open(Connections connections, boolean alone);
    }

    private static final AtomicReference<Access> ACCESS = new AtomicReference<>();

    private final Channel channel;
    private final Runnable release;

    private PlainChannel(Channel channel, Runnable release) {
        this.channel = channel;
        this.release = release;
    }

    public static void install(Access access) {
        ACCESS.compareAndSet(null, access);
    }

    /**
     * Opens a channel on the consuming connection; the caller closes it. An Err lists the mistakes in the options; a
     * Defect means a bad URI, or a broker that cannot be reached or refuses.
     */
    @CheckReturnValue
    public static Result<PlainChannel, ContractError> open(Connections connections) {
        return Objects.requireNonNull(ACCESS.get()).open(connections, false);
    }

    /** As {@link #open(Connections)}, on a connection of its own, for work that the broker may block or end it over. */
    @CheckReturnValue
    public static Result<PlainChannel, ContractError> alone(Connections connections) {
        return Objects.requireNonNull(ACCESS.get()).open(connections, true);
    }

    public static Result<PlainChannel, ContractError> open(ReconnectingConnection connection, Deadline deadline) {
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

    /** Closes the channel, which hands back what it has not acked. */
    @Override
    public void close() {
        OpenConnection.close(channel);
        release.run();
    }
}
