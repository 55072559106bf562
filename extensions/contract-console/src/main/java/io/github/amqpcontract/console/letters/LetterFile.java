package io.github.amqpcontract.console.letters;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A temporary file of letters, which keeps them out of the heap. The broker still has them all, so nothing depends on it.
 * Only its owner can read it, and where an open file can be deleted, not even a kill leaves it behind.
 *
 * <p>One thread appends, and any thread reads what has been appended.
 */
final class LetterFile implements AutoCloseable {
    /** The JDK keeps a direct buffer of the largest transfer for each thread. */
    private static final int MAX_TRANSFER = 256 << 10;

    private final FileChannel channel;
    private long size;

    LetterFile() throws IOException {
        this.channel = FileChannel.open(
                Files.createTempFile("amqp-contract-console-", ".letters"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Gives the position of the first part. The others follow it. */
    long append(byte[]... parts) throws IOException {
        long start = size;
        for (byte[] part : parts) {
            for (int done = 0; done < part.length; ) {
                int written =
                        channel.write(ByteBuffer.wrap(part, done, Math.min(part.length - done, MAX_TRANSFER)), size);
                done += written;
                size += written;
            }
        }
        return start;
    }

    byte[] read(long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int read =
                    channel.read(ByteBuffer.wrap(bytes, done, Math.min(length - done, MAX_TRANSFER)), position + done);
            if (read < 0) {
                throw new EOFException("The console's temporary file is too short.");
            }
            done += read;
        }
        return bytes;
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException ignored) {
            // Nothing in it is needed.
        }
    }
}
