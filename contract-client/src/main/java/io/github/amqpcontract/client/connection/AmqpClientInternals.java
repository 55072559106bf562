package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.impl.ClientVersion;
import com.rabbitmq.client.impl.CredentialsProvider;
import com.rabbitmq.client.impl.CredentialsRefreshService;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import com.rabbitmq.client.impl.SocketFrameHandler;
import io.github.amqpcontract.client.Credentials;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every use of amqp-client's {@code impl} package, which any of its releases may change. {@code ./run matrix} runs this
 * against the supported versions.
 */
final class AmqpClientInternals {
    /** The usual frame is 128 KiB. This bound only keeps a peer that is no broker from filling the heap. */
    private static final int LARGEST_FRAME = 16 << 20;

    private AmqpClientInternals() {}

    /** What to tell a user whose class path does not link. */
    static String versionAdvice() {
        return "The class path has amqp-client " + ClientVersion.VERSION
                + ". Versions 5.21 to 5.38 work, and 5.27 to 5.34 need the Netty jars that they depend on";
    }

    /** Makes the factory log in with these credentials, and ask the supplier whenever they are renewed. */
    static void logInWith(ConnectionFactory factory, Credentials first, Supplier<Credentials> later) {
        factory.setCredentialsProvider(new SuppliedCredentials(first, later));
    }

    /** A factory for one connection, over a socket of ours. It uses blocking I/O whatever it is told. */
    static final class SingleSocketFactory extends ConnectionFactory {
        private @Nullable Socket socket;
        private @Nullable CredentialRenewal renewal;

        SingleSocketFactory() {
            setRequestedFrameMax(LARGEST_FRAME);
            setCredentialsRefreshService(new RefreshService(renewal -> this.renewal = renewal));
        }

        /** The socket is connected, and past its TLS handshake. */
        synchronized void use(Socket socket) {
            this.socket = socket;
        }

        /** After connecting: the renewal to start, if the credentials expire and no other service renews them. */
        @Nullable
        CredentialRenewal renewal() {
            return renewal;
        }

        @Override
        protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
            Socket connected = Objects.requireNonNull(socket);
            return (address, name) -> new FrameReader(connected);
        }
    }

    /** Registering is the only way to get amqp-client's action that sends a new secret to the broker. */
    private record RefreshService(Consumer<CredentialRenewal> registered) implements CredentialsRefreshService {
        private static final Duration TOO_SHORT_FOR_A_LOGIN = Duration.ofSeconds(1);

        @Override
        public String register(CredentialsProvider provider, Callable<Boolean> sendSecret) {
            Supplier<Credentials> renewed = () -> {
                provider.refresh();
                return current(provider);
            };
            registered.accept(new CredentialRenewal(current(provider), renewed, sendSecret));
            return "renewal";
        }

        /** The renewal ends with its connection. */
        @Override
        public void unregister(CredentialsProvider provider, String registration) {}

        @Override
        public boolean isApproachingExpiration(Duration left) {
            return left.compareTo(TOO_SHORT_FOR_A_LOGIN) < 0;
        }

        private static Credentials current(CredentialsProvider provider) {
            Credentials login = Credentials.of(provider.getUsername(), provider.getPassword());
            Duration left = provider.getTimeBeforeExpiration();
            return left == null ? login : login.expiresAt(Instant.now().plus(left));
        }
    }

    private static final class SuppliedCredentials implements CredentialsProvider {
        private final Supplier<Credentials> supplier;
        private volatile Credentials current;

        SuppliedCredentials(Credentials first, Supplier<Credentials> supplier) {
            this.current = first;
            this.supplier = supplier;
        }

        @Override
        public String getUsername() {
            return current.user();
        }

        @Override
        public String getPassword() {
            return current.secret();
        }

        @Override
        public @Nullable Duration getTimeBeforeExpiration() {
            return current.expiry()
                    .map(expiry -> Duration.between(Instant.now(), expiry))
                    .orElse(null);
        }

        @Override
        public void refresh() {
            current = supplier.get();
        }
    }

    /**
     * Reads frames in amqp-client's place. That drops the connection over headers that are nested too deeply, or that the
     * broker's own have pushed past the frame size. The message would then come again, and stop its queue for good. For
     * the connection's reader thread.
     */
    private static final class FrameReader extends SocketFrameHandler {
        private static final int READ_BUFFER = 64 << 10;

        private final DataInputStream in;

        /** What follows a frame's type: its channel and its size. */
        private final ByteBuffer head = ByteBuffer.allocate(Short.BYTES + Integer.BYTES);

        FrameReader(Socket socket) throws IOException {
            super(socket, null, LARGEST_FRAME);
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), READ_BUFFER));
        }

        /** Null, as amqp-client expects, if nothing came in time. */
        @Override
        public @Nullable Frame readFrame() throws IOException {
            int type;
            try {
                type = in.readUnsignedByte();
            } catch (SocketTimeoutException quiet) {
                return null;
            }
            if (type == 'A') {
                // A broker that speaks another version answers with "AMQP" and that version.
                Frame.protocolVersionMismatch(in);
            }
            in.readFully(head.array());
            int size = head.getInt(Short.BYTES);
            if (size < 0 || size > LARGEST_FRAME) {
                throw new MalformedFrameException("a frame takes " + Integer.toUnsignedString(size) + " bytes");
            }
            byte[] payload = new byte[size];
            in.readFully(payload);
            if (in.readUnsignedByte() != AMQP.FRAME_END) {
                throw new MalformedFrameException("a frame does not end where it should");
            }
            if (type == AMQP.FRAME_HEADER) {
                DeepHeaders.turnIntoBytes(payload);
            }
            return new Frame(type, Short.toUnsignedInt(head.getShort(0)), payload);
        }
    }
}
