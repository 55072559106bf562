package io.github.amqpcontract.client.link;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.SocketFrameHandler;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads frames in amqp-client's place. That drops the connection over headers that are nested too deeply, or that the
 * broker's own have pushed past the frame size. The message would then come again, and stop its queue for good.
 */
final class Frames extends SocketFrameHandler {
    /** The usual frame is 128 KiB. This bound only keeps a peer that is no broker from filling the heap. */
    private static final int LARGEST = 16 << 20;

    /** A frame's channel and size. One read takes both, since each read of the stream takes a lock. */
    private final ByteBuffer start = ByteBuffer.allocate(Short.BYTES + Integer.BYTES);

    Frames(Socket socket) throws IOException {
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
        if (type != AMQP.FRAME_METHOD && type != AMQP.FRAME_HEADER && type != AMQP.FRAME_BODY) {
            in.reset();
            return super.readFrame();
        }
        in.readFully(start.array());
        int size = start.getInt(Short.BYTES);
        if (size < 0 || size > LARGEST) {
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
        return new Frame(type, Short.toUnsignedInt(start.getShort(0)), payload);
    }
}
