package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls that the broker may refuse. Each refusal closes the channel, so the next call gets a new one. For one thread. */
public final class BrokerCalls implements AutoCloseable {
    public interface Call {
        void run(Channel channel) throws IOException;
    }

    private interface Opener {
        Channel open() throws IOException;
    }

    private final Opener opener;
    private final String brokerVersion;
    private final Runnable onAnswer;
    private @Nullable Channel channel;

    BrokerCalls(OpenConnection connection, Runnable onAnswer) {
        this(connection::openChannel, connection.brokerVersion(), onAnswer);
    }

    /** For a tool, which declares no queue that depends on the broker's version. */
    public BrokerCalls(Connection connection) {
        this(() -> connection.openChannel().orElseThrow(() -> new IOException("no channel is left")), "", () -> {});
    }

    private BrokerCalls(Opener opener, String brokerVersion, Runnable onAnswer) {
        this.opener = opener;
        this.brokerVersion = brokerVersion;
        this.onAnswer = onAnswer;
    }

    /** Throws if the broker refuses. */
    public void require(Call call) throws IOException {
        AMQP.Channel.Close refusal = attempt(call).orElse(null);
        if (refusal != null) {
            throw new IOException(refusal.getReplyText());
        }
    }

    /** Whether the exchange or queue that the call looks at exists. A queue whose node is down does. */
    public boolean finds(String name, Call look) throws IOException {
        AMQP.Channel.Close refusal = attempt(look).orElse(null);
        if (refusal != null && refusal.getReplyCode() == AMQP.ACCESS_REFUSED) {
            throw new IOException("Cannot tell whether " + Permission.quoted(name)
                    + " exists, which replacing a queue depends on. Grant configure on it. The broker said: "
                    + refusal.getReplyText());
        }
        return refusal == null || !refusal.getReplyText().startsWith("NOT_FOUND - no ");
    }

    /** The broker's refusal, if it refused. Throws only if the connection fails. */
    public Optional<AMQP.Channel.Close> attempt(Call call) throws IOException {
        Channel open = channel == null ? opener.open() : channel;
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
        return brokerVersion;
    }

    /** Waits for the broker, so that the channel's number is free for whoever comes next. A later call gets a new one. */
    @Override
    public void close() {
        if (channel != null) {
            OpenConnection.close(channel);
            channel = null;
        }
    }
}
