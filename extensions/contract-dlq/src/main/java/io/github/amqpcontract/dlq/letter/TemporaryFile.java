package io.github.amqpcontract.dlq.letter;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * Keeps letters out of the heap. The broker still has them all, so nothing depends on it. It is made by the first write.
 * Only its owner can read it, and where an open file can be deleted, not even a kill leaves it behind. Guarded by its monitor.
 */
public final class TemporaryFile implements AutoCloseable {
    // Not a FileChannel, which one thread's interrupt would close for all.
    private @Nullable RandomAccessFile file;
    private @Nullable File undeleted;
    private long size;
    private boolean closed;

    /** Gives the position of the first part. The others follow it. */
    public synchronized long append(byte[]... parts) throws IOException {
        long start = size;
        RandomAccessFile open = at(start);
        for (byte[] part : parts) {
            open.write(part);
        }
        size = open.getFilePointer();
        return start;
    }

    /**
     * Reads what was appended at this position.
     *
     * @throws ClosedChannelException if the file has been closed
     */
    public synchronized byte[] read(long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        at(position).readFully(bytes);
        return bytes;
    }

    public synchronized long size() {
        return size;
    }

    /** Writes from the start again. */
    public synchronized void clear() {
        size = 0;
    }

    private RandomAccessFile at(long position) throws IOException {
        if (closed) {
            throw new ClosedChannelException();
        }
        if (file == null) {
            File made = Files.createTempFile("amqp-contract-", ".letters").toFile();
            file = new RandomAccessFile(made, "rw");
            undeleted = made.delete() ? null : made;
        }
        file.seek(position);
        return file;
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (file != null) {
                file.close();
            }
            if (undeleted != null) {
                Files.deleteIfExists(undeleted.toPath());
            }
        } catch (IOException ignored) {
            // It is in the temporary folder, and only its owner can read it.
        }
    }
}
