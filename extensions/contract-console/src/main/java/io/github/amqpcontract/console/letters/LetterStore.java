package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.dlq.letter.TemporaryFile;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps letters in a temporary file, and so out of the heap. The broker still has them all, so nothing depends on it. The
 * file, and each entry's place in it, are guarded by the monitor.
 */
final class LetterStore implements AutoCloseable {
    /** The parts of one letter, which lie one after another. */
    static final class StoreEntry {
        private final int[] lengths;
        private @Nullable TemporaryFile file;
        private long position;

        private StoreEntry(int[] lengths) {
            this.lengths = lengths;
        }

        private int bytesBefore(int part) {
            return Arrays.stream(lengths, 0, part).sum();
        }

        private int bytes() {
            return bytesBefore(lengths.length);
        }
    }

    private @Nullable TemporaryFile file;
    private long bytes;
    private boolean closed;

    synchronized StoreEntry add(byte[]... parts) throws IOException {
        if (closed) {
            throw new ClosedChannelException();
        }
        if (file == null) {
            file = new TemporaryFile();
        }
        StoreEntry entry =
                new StoreEntry(Stream.of(parts).mapToInt(part -> part.length).toArray());
        entry.position = file.append(parts);
        entry.file = file;
        bytes += entry.bytes();
        return entry;
    }

    /** Empty once the entry has been given up. */
    synchronized Optional<byte[]> read(StoreEntry entry, int part) throws IOException {
        return file == null || entry.file != file
                ? Optional.empty()
                : Optional.of(file.read(entry.position + entry.bytesBefore(part), entry.lengths[part]));
    }

    /** The file's size. */
    synchronized long bytes() {
        return bytes;
    }

    /** Gives up all other entries, if they take more than half of the file. So it stays within twice what is needed. */
    synchronized void shrinkTo(List<StoreEntry> needed) throws IOException {
        long neededBytes = needed.stream().mapToLong(StoreEntry::bytes).sum();
        TemporaryFile old = file;
        if (old == null || neededBytes * 2 >= bytes) {
            return;
        }
        TemporaryFile fresh = new TemporaryFile();
        try {
            for (StoreEntry entry : needed) {
                fresh.append(old.read(entry.position, entry.bytes()));
            }
        } catch (IOException failure) {
            fresh.close();
            throw failure;
        }
        bytes = 0;
        for (StoreEntry entry : needed) {
            entry.file = fresh;
            entry.position = bytes;
            bytes += entry.bytes();
        }
        file = fresh;
        old.close();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (file != null) {
            file.close();
            file = null;
        }
    }
}
