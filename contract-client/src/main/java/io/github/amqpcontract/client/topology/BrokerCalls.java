package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls that the broker may refuse. Each refusal closes the channel, so the next call gets a new one. For one thread. */
final class BrokerCalls implements AutoCloseable {
    interface Call {
        void run(Channel channel) throws IOException;
    }

    private final OpenConnection connection;
    private final Runnable onAnswer;
    private @Nullable Channel channel;

    BrokerCalls(OpenConnection connection, Runnable onAnswer) {
        this.connection = connection;
        this.onAnswer = onAnswer;
    }

    /** The broker's refusal, if it refused. Throws only if the connection fails. */
    Optional<AMQP.Channel.Close> attempt(Call call) throws IOException {
        Channel open = channel == null ? connection.openChannel() : channel;
        channel = null;
        Optional<AMQP.Channel.Close> refusal = Optional.empty();
        try {
            call.run(open);
            channel = open;
        } catch (IOException | RuntimeException failure) {
            OpenConnection.discard(open);
            refusal = FailureCauses.channelClose(failure);
            if (refusal.isEmpty()) {
                throw failure;
            }
        }
        onAnswer.run();
        return refusal;
    }

    String brokerVersion() {
        return connection.brokerVersion();
    }

    /** Waits for the broker, so that the channel's number is free for whoever comes next. */
    @Override
    public void close() {
        if (channel != null) {
            OpenConnection.close(channel);
        }
    }
}
