package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.SocketConfigurator;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * The socket under one connection. It does three things that amqp-client does not.
 *
 * <ul>
 *   <li>Closing it always frees a stuck writer at once, since TLS is layered on top and never closed politely.
 *   <li>It closes itself when reading fails or the broker falls silent. amqp-client's own shutdown would first wait for
 *       the lock that a stuck writer holds.
 *   <li>A thread can cork it, to put many commands into one write.
 * </ul>
 */
final class BrokerSocket extends Socket {
    private static final int WRITE_BUFFER = 64 << 10;

    private volatile @Nullable InputStream input;
    private volatile @Nullable OutputStream output;
    private volatile @Nullable Thread corker;
    private volatile long silenceNanos;

    /** Connects, and with {@code tls} shakes hands and checks that the certificate is for that host name. */
    void open(SocketAddress address, String host, @Nullable SSLSocketFactory tls, SocketConfigurator configurator)
            throws IOException {
        if (tls == null) {
            configurator.configure(this);
            connect(address);
            wrap(super.getInputStream(), super.getOutputStream());
            return;
        }
        // amqp-client's one socket is two here, and a configurator may need either: only this one can still be bound.
        try {
            configurator.configure(this);
        } catch (RuntimeException needsTls) {
            // If it is broken, it throws again below.
        }
        boolean boundByConfigurator = isBound();
        connect(address);
        SSLSocket secure = (SSLSocket) tls.createSocket(this, host, getPort(), true);
        try {
            configurator.configure(secure);
        } catch (IOException failure) {
            if (!boundByConfigurator) {
                throw failure;
            }
        }
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        wrap(secure.getInputStream(), secure.getOutputStream());
    }

    private void wrap(InputStream in, OutputStream out) {
        input = new Watched(in);
        output = new Corkable(out);
    }

    // The TLS layer asks for the streams before they are wrapped, and so gets the bare ones.
    @Override
    public InputStream getInputStream() throws IOException {
        InputStream wrapped = input;
        return wrapped == null ? super.getInputStream() : wrapped;
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        OutputStream wrapped = output;
        return wrapped == null ? super.getOutputStream() : wrapped;
    }

    /** amqp-client asks for a linger just before it closes, which would hold the closing thread on a dead connection. */
    @Override
    public void setSoLinger(boolean on, int linger) {}

    /** Zero never gives up. Checked whenever a read times out, which amqp-client arranges four times a heartbeat. */
    void giveUpAfter(Duration silence) {
        silenceNanos = silence.toNanos();
    }

    /** Holds back this thread's flushes. Any other thread's flush, a heartbeat for one, still sends everything. */
    void cork() {
        corker = Thread.currentThread();
    }

    void uncork() throws IOException {
        if (corker == Thread.currentThread()) {
            corker = null;
        }
        getOutputStream().flush();
    }

    void kill() {
        try {
            close();
        } catch (IOException ignored) {
            // It is unusable either way.
        }
    }

    private final class Watched extends FilterInputStream {
        private long lastRead = System.nanoTime(); // the reader thread's

        Watched(InputStream in) {
            super(in);
        }

        /** A buffer above this asks after each short read, which would cost a system call. */
        @Override
        public int available() {
            return 0;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            try {
                int count = in.read(buffer, offset, length);
                lastRead = System.nanoTime();
                if (count < 0) {
                    kill();
                }
                return count;
            } catch (SocketTimeoutException quiet) {
                if (silenceNanos == 0 || System.nanoTime() - lastRead < silenceNanos) {
                    throw quiet;
                }
                kill();
                throw new SocketException("the broker missed two heartbeats");
            } catch (IOException broken) {
                kill();
                throw broken;
            }
        }
    }

    private final class Corkable extends BufferedOutputStream {
        Corkable(OutputStream out) {
            super(out, WRITE_BUFFER);
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized") // the flush itself takes the lock
        public void flush() throws IOException {
            if (corker != Thread.currentThread()) {
                super.flush();
            }
        }
    }
}
