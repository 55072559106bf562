package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Where the broker is, and how to open one connection to it. */
public record ConnectionOpener(
        List<BrokerAddress> addresses,
        String name,
        Duration heartbeat,
        Duration connectTimeout,
        Backoff backoff,
        Consumer<ConnectionFactory> hook) {
    private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(5);
    private static final int CHANNEL_CALL_MILLIS = 15_000;

    /** Above anything that RabbitMQ accepts. At the limit, amqp-client drops the connection rather than the message. */
    private static final int INBOUND_BYTES = (512 << 20) + 1;

    OpenConnection dial(BrokerAddress address, String role) throws IOException, TimeoutException {
        WiredFactory factory = factory(address);
        BrokerSocket wire = new BrokerSocket(tls(address, factory));
        factory.wire = wire;
        factory.useBlockingIo();
        // Its recovery restarts sequence numbers under unconfirmed messages and reports those as confirmed.
        factory.setAutomaticRecoveryEnabled(false);

        int limit = factory.getConnectionTimeout();
        AtomicBoolean late = new AtomicBoolean();
        Future<?> cutOff = Threads.after(limit == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(limit), () -> {
            late.set(true);
            wire.kill();
        });
        try {
            Connection connection = factory.newConnection(
                    new OnReaderThread(),
                    List.of(new Address(address.host(), address.port())),
                    name + " (" + role + ")");
            wire.giveUpAfter(Duration.ofSeconds(2L * connection.getHeartbeat()));
            return new OpenConnection(connection, wire, address);
        } catch (IOException | TimeoutException | RuntimeException failed) {
            wire.kill();
            if (late.get()) {
                throw new SocketTimeoutException("no answer within " + limit + " ms");
            }
            throw failed;
        } finally {
            cutOff.cancel(false);
        }
    }

    private WiredFactory factory(BrokerAddress address) {
        Duration share = connectTimeout.dividedBy(addresses.size());
        long attempt = Math.max(1, (share.compareTo(LONGEST_ATTEMPT) < 0 ? share : LONGEST_ATTEMPT).toMillis());
        WiredFactory factory = new WiredFactory();
        factory.setUsername(address.user());
        factory.setPassword(address.password());
        factory.setVirtualHost(address.virtualHost());
        factory.setRequestedHeartbeat(
                address.parameters().getOrDefault(BrokerAddress.HEARTBEAT, (int) heartbeat.toSeconds()));
        factory.setConnectionTimeout(
                address.parameters().getOrDefault(BrokerAddress.CONNECTION_TIMEOUT, (int) attempt));
        factory.setRequestedChannelMax(
                address.parameters().getOrDefault(BrokerAddress.CHANNEL_MAX, factory.getRequestedChannelMax()));
        factory.setChannelRpcTimeout(CHANNEL_CALL_MILLIS);
        factory.setMaxInboundMessageBodySize(INBOUND_BYTES);
        factory.setThreadFactory(Threads.named("connection"));
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            public void handleUnexpectedConnectionDriverException(Connection connection, Throwable cause) {
                // The link logs the outage, once.
            }
        });
        hook.accept(factory);
        return factory;
    }

    private static @Nullable SSLSocketFactory tls(BrokerAddress address, ConnectionFactory factory) {
        if (factory.getSocketFactory() instanceof SSLSocketFactory theirs) {
            return theirs;
        }
        if (factory.isSSL() || factory.getSocketFactory() != null) {
            throw new IllegalArgumentException("the connectionFactory hook set a socket or SSL context factory, which"
                    + " cannot be used; for TLS, call useSslProtocol(SSLContext)");
        }
        return address.tls() ? (SSLSocketFactory) SSLSocketFactory.getDefault() : null;
    }

    /** Connects through our socket, and reads through our {@link PropertiesFrameReader}. */
    private static final class WiredFactory extends ConnectionFactory {
        @Nullable
        BrokerSocket wire;

        @Override
        protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
            BrokerSocket socket = Objects.requireNonNull(wire);
            return (address, name) -> {
                getSocketConfigurator().configure(socket);
                socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), getConnectionTimeout());
                return new PropertiesFrameReader(socket);
            };
        }
    }

    /** Our consumers only queue what they receive, so they run on the reader thread and save a hand-over. */
    private static final class OnReaderThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
