package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.SocketFrameHandler;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message's properties in amqp-client's place. That drops the connection over headers that are nested too deeply,
 * or that the broker's own have pushed past the frame size. The message would then come again, and stop its queue for good.
 */
final class PropertiesFrameReader extends SocketFrameHandler {
    /** The usual frame is 128 KiB. This bound only keeps a peer that is no broker from filling the heap. */
    private static final int LARGEST = 16 << 20;

    PropertiesFrameReader(Socket socket) throws IOException {
        super(socket, null, LARGEST);
    }

    /** Null, as amqp-client expects, if nothing came in time. */
    @Override
    public @Nullable Frame readFrame() throws IOException {
        DataInputStream in = getInputStream();
        int type;
        try {
            in.mark(1);
            type = in.read();
        } catch (SocketTimeoutException quiet) {
            return null;
        }
        if (type != AMQP.FRAME_HEADER) {
            in.reset();
            return super.readFrame();
        }
        int channel = in.readUnsignedShort();
        int size = in.readInt();
        if (size < 0 || size > LARGEST) {
            throw new MalformedFrameException(
                    "a message's properties take " + Integer.toUnsignedString(size) + " bytes");
        }
        byte[] properties = new byte[size];
        in.readFully(properties);
        if (in.readUnsignedByte() != AMQP.FRAME_END) {
            throw new MalformedFrameException("a message's properties do not end where they should");
        }
        DeepHeaders.turnIntoBytes(properties);
        return new Frame(type, channel, properties);
    }
}
