package io.github.amqpcontract.bench.peers;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Makes one socket, whose flushes a single publishing thread can hold back. With no socket made, it does nothing. */
final class BatchingSocketFactory extends SocketFactory {
    private static final int BUFFER = 64 << 10;

    private volatile boolean held;
    private volatile @Nullable OutputStream output;

    void hold() {
        held = true;
    }

    void release() throws IOException {
        held = false;
        OutputStream stream = output;
        if (stream != null) {
            stream.flush();
        }
    }

    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public OutputStream getOutputStream() throws IOException {
                var stream = new BufferedOutputStream(super.getOutputStream(), BUFFER) {
                    @Override
                    public synchronized void flush() throws IOException {
                        if (!held) {
                            super.flush();
                        }
                    }
                };
                output = stream;
                return stream;
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }
}
