package io.github.amqpcontract.testkit.proxy;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** One AMQP 0-9-1 frame. A method is named by its class id and method id, read together as one int. */
final class AmqpFrame {
    static final int CHANNEL_OPEN_OK = (20 << 16) | 11;
    static final int CHANNEL_CLOSE = (20 << 16) | 40;
    static final int CHANNEL_CLOSE_OK = (20 << 16) | 41;
    static final int CONSUME = (60 << 16) | 20;
    static final int CONSUME_OK = (60 << 16) | 21;
    static final int RETURN = (60 << 16) | 50;
    static final int DELIVER = (60 << 16) | 60;
    static final int GET_OK = (60 << 16) | 71;
    static final int ACK = (60 << 16) | 80;
    static final int REJECT = (60 << 16) | 90;
    static final int NACK = (60 << 16) | 120;

    private static final int METHOD_TYPE = 1;
    private static final int HEADER_TYPE = 2;
    private static final int BODY_TYPE = 3;
    private static final int END = 0xCE;
    private static final int MAX_SIZE = 256 << 20;

    private final int type;
    private final int channel;
    private final byte[] payload;

    private AmqpFrame(int type, int channel, byte[] payload) {
        this.type = type;
        this.channel = channel;
        this.payload = payload;
    }

    static AmqpFrame read(DataInputStream in) throws IOException {
        int type = in.readUnsignedByte();
        int channel = in.readUnsignedShort();
        int size = in.readInt();
        if (size < 0 || size > MAX_SIZE) {
            throw new IOException("Not an AMQP frame.");
        }
        byte[] payload = in.readNBytes(size);
        if (in.readUnsignedByte() != END) {
            throw new IOException("Not an AMQP frame.");
        }
        return new AmqpFrame(type, channel, payload);
    }

    static AmqpFrame ack(int channel, long tag) {
        return settlement(ACK, channel, tag, 0);
    }

    static AmqpFrame requeue(int channel, long tag) {
        return settlement(NACK, channel, tag, 0b10);
    }

    /** Reads a length-prefixed string, one char for each byte. */
    static String shortString(ByteBuffer arguments) {
        byte[] text = new byte[Byte.toUnsignedInt(arguments.get())];
        arguments.get(text);
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    void write(DataOutputStream out) throws IOException {
        out.writeByte(type);
        out.writeShort(channel);
        out.writeInt(payload.length);
        out.write(payload);
        out.writeByte(END);
    }

    int channel() {
        return channel;
    }

    /** 0 for content and heartbeats. */
    int method() {
        return type == METHOD_TYPE ? ByteBuffer.wrap(payload).getInt() : 0;
    }

    boolean isContentHeader() {
        return type == HEADER_TYPE;
    }

    boolean isContentBody() {
        return type == BODY_TYPE;
    }

    int size() {
        return payload.length;
    }

    /** A method's arguments; or a content header's body size and properties. */
    ByteBuffer arguments() {
        return ByteBuffer.wrap(payload).position(Integer.BYTES);
    }

    private static AmqpFrame settlement(int method, int channel, long tag, int flags) {
        byte[] payload = ByteBuffer.allocate(13)
                .putInt(method)
                .putLong(tag)
                .put((byte) flags)
                .array();
        return new AmqpFrame(METHOD_TYPE, channel, payload);
    }
}
