package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.client.SaslConfig;
import com.rabbitmq.client.SaslMechanism;
import io.github.amqpcontract.client.Credentials;
import io.github.amqpcontract.client.connection.AmqpClientInternals.SingleSocketFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Where the broker is, and how to open one connection to it. */
public record ConnectionOpener(
        List<BrokerAddress> addresses,
        String name,
        Duration heartbeat,
        Duration connectTimeout,
        Backoff backoff,
        @Nullable Supplier<Credentials> credentials,
        Consumer<ConnectionFactory> hook) {
    private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(5);
    private static final int CHANNEL_CALL_MILLIS = 15_000;

    /** Above anything that RabbitMQ accepts. At the limit, amqp-client drops the connection rather than the message. */
    private static final int INBOUND_BYTES = (512 << 20) + 1;

    /** Tries each URI in turn, and each IP address that its host name has now. */
    OpenConnection open(String role) throws NotOpened {
        Failures failures = new Failures();
        for (BrokerAddress address : addresses) {
            InetAddress[] hosts = {};
            try {
                hosts = InetAddress.getAllByName(address.host());
            } catch (IOException unknown) {
                failures.add(address, "", unknown);
            }
            for (InetAddress host : hosts) {
                try {
                    return open(address, host, addresses.size() * hosts.length, role);
                } catch (Throwable failure) {
                    failures.add(address, hosts.length == 1 ? "" : " at " + host.getHostAddress(), failure);
                }
            }
        }
        throw new NotOpened(
                String.join("; ", failures.reasons),
                failures.cause,
                addresses.stream().map(BrokerAddress::login).allMatch(failures.refusedLogins::contains));
    }

    private OpenConnection open(BrokerAddress address, InetAddress host, int candidates, String role)
            throws IOException, TimeoutException {
        SingleSocketFactory factory = factory(address, candidates);
        SSLSocketFactory tls = tls(address, factory);
        BrokerSocket socket = new BrokerSocket();
        int limit = factory.getConnectionTimeout();
        AtomicBoolean late = new AtomicBoolean();
        Future<?> cutOff = Threads.after(limit == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(limit), () -> {
            late.set(true);
            socket.kill();
        });
        try {
            socket.open(
                    new InetSocketAddress(host, address.port()), address.host(), tls, factory.getSocketConfigurator());
            factory.use(socket);
            Connection connection = factory.newConnection(
                    new ReaderThreadExecutor(),
                    () -> List.of(new Address(address.host(), address.port())),
                    name + " (" + role + ")");
            socket.giveUpAfter(Duration.ofSeconds(2L * connection.getHeartbeat()));
            OpenConnection opened = new OpenConnection(connection, socket, address);
            CredentialRenewal renewal = factory.renewal();
            if (renewal != null) {
                connection.addShutdownListener(cause -> renewal.stop());
                renewal.start(opened::drop);
            }
            return opened;
        } catch (IOException | TimeoutException | RuntimeException | Error failed) {
            socket.kill();
            if (late.get()) {
                throw new SocketTimeoutException("no answer within " + limit + " ms");
            }
            throw failed;
        } finally {
            cutOff.cancel(false);
        }
    }

    private SingleSocketFactory factory(BrokerAddress address, int candidates) {
        Duration share = connectTimeout.dividedBy(candidates);
        long attempt = Math.max(1, (share.compareTo(LONGEST_ATTEMPT) < 0 ? share : LONGEST_ATTEMPT).toMillis());
        SingleSocketFactory factory = new SingleSocketFactory();
        if (credentials == null) {
            factory.setUsername(address.user());
            factory.setPassword(address.password());
        } else {
            AmqpClientInternals.logInWith(factory, ask(credentials), () -> ask(credentials));
        }
        if (!address.mechanisms().isEmpty()) {
            factory.setSaslConfig(firstOffered(address.mechanisms().stream()
                    .map(name ->
                            name.equals(BrokerAddress.EXTERNAL) ? DefaultSaslConfig.EXTERNAL : DefaultSaslConfig.PLAIN)
                    .toList()));
        }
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
        factory.setExceptionHandler(new LoggingExceptionHandler());
        hook.accept(factory);
        factory.setSaslConfig(firstOffered(List.of(factory.getSaslConfig())));
        // Its recovery restarts sequence numbers under unconfirmed messages and reports those as confirmed.
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    private static Credentials ask(Supplier<Credentials> supplier) {
        Credentials given;
        try {
            given = supplier.get();
        } catch (Exception thrown) {
            throw new CredentialsUnavailable("threw " + thrown, thrown);
        }
        if (given == null) {
            throw new CredentialsUnavailable("returned null", null);
        }
        return given;
    }

    /** Having no mechanism in common is a refusal. amqp-client would report it like any outage. */
    private static SaslConfig firstOffered(List<? extends SaslConfig> wanted) {
        return offered -> wanted.stream()
                .<SaslMechanism>map(config -> config.getSaslMechanism(offered))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the broker offers only the login mechanisms "
                        + String.join(", ", offered) + ". Client certificates need EXTERNAL among its auth_mechanisms,"
                        + " its rabbitmq_auth_mechanism_ssl plugin, and TLS"));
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

    /** What went wrong at each address. One node's refusal stands for all that would get the same login. */
    private static final class Failures {
        final List<String> reasons = new ArrayList<>();
        final Set<List<Object>> refusedLogins = new HashSet<>();

        @Nullable
        Throwable cause;

        void add(BrokerAddress address, String where, Throwable failure) {
            reasons.add(address + where + ": " + FailureCauses.describe(failure));
            if (FailureCauses.isRefusal(failure)) {
                refusedLogins.add(address.login());
                cause = failure;
            } else if (refusedLogins.isEmpty()) {
                cause = failure;
            }
        }
    }

    /** No address gave a connection. The message has the reason for each. */
    static final class NotOpened extends IOException {
        private static final long serialVersionUID = 1;

        /** Whether waiting will not help. */
        final boolean refused;

        NotOpened(String reasons, @Nullable Throwable cause, boolean refused) {
            super(reasons, cause);
            this.refused = refused;
        }
    }
}
