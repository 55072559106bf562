package io.github.amqpcontract.worker.consume;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file for what does not fit in memory. It exists only while it holds something, and where the system allows
 * it has no name, so that not even {@code kill -9} leaves it behind. It is no {@code FileChannel}, which one thread's
 * interrupt would close for all. The monitor guards everything, the I/O included.
 */
final class OverflowFile {
    private static final int BLOCK = 1 << 10;

    /** The JDK copies each read or write through a native buffer of its size. */
    private static final int CHUNK = 256 << 10;

    private final Path folder;
    private final BitSet usedBlocks = new BitSet();
    private @Nullable RandomAccessFile file;

    /** Some bytes in the file. */
    final class Extent {
        private final int firstBlock;
        private final int length;
        private boolean freed;

        private Extent(int firstBlock, int length) {
            this.firstBlock = firstBlock;
            this.length = length;
        }

        byte[] read() throws IOException {
            byte[] bytes = new byte[length];
            synchronized (OverflowFile.this) {
                if (freed) {
                    throw new IOException("it has gone back to its queue");
                }
                RandomAccessFile open = openAt(firstBlock);
                for (int done = 0; done < length; done += CHUNK) {
                    open.readFully(bytes, done, Math.min(CHUNK, length - done));
                }
            }
            return bytes;
        }

        void free() {
            synchronized (OverflowFile.this) {
                if (!freed) {
                    freed = true;
                    usedBlocks.clear(firstBlock, firstBlock + blocks(length));
                    closeIfEmpty();
                }
            }
        }
    }

    OverflowFile(Path folder) {
        this.folder = folder;
    }

    synchronized Extent write(byte[] bytes) throws IOException {
        Extent extent = new Extent(findRoom(blocks(bytes.length)), bytes.length);
        try {
            RandomAccessFile open = openAt(extent.firstBlock);
            for (int done = 0; done < bytes.length; done += CHUNK) {
                open.write(bytes, done, Math.min(CHUNK, bytes.length - done));
            }
            usedBlocks.set(extent.firstBlock, extent.firstBlock + blocks(bytes.length));
            return extent;
        } finally {
            closeIfEmpty();
        }
    }

    synchronized boolean isOpen() {
        return file != null;
    }

    private static int blocks(int length) {
        return length / BLOCK + 1;
    }

    private int findRoom(int blocks) {
        int first = usedBlocks.nextClearBit(0);
        for (int taken = usedBlocks.nextSetBit(first);
                taken >= 0 && taken - first < blocks;
                taken = usedBlocks.nextSetBit(first)) {
            first = usedBlocks.nextClearBit(taken);
        }
        return first;
    }

    private RandomAccessFile openAt(int block) throws IOException {
        if (file == null) {
            File created =
                    Files.createTempFile(folder, "amqp-contract-", ".messages").toFile();
            file = new RandomAccessFile(created, "rw");
            if (!created.delete()) {
                created.deleteOnExit();
            }
        }
        file.seek((long) block * BLOCK);
        return file;
    }

    private void closeIfEmpty() {
        RandomAccessFile open = file;
        if (open != null && usedBlocks.isEmpty()) {
            file = null;
            try {
                open.close();
            } catch (IOException ignored) {
                // Nothing in it is needed.
            }
        }
    }
}
