package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.console.message.ConsoleJson;
import java.io.IOException;
import java.util.Objects;
import java.util.UUID;

/** The little of a letter that stays in memory. The rest is in its {@link LetterFile}. Only {@code gone} ever changes. */
public final class IndexedLetter {
    static final long NO_TIME = Long.MIN_VALUE;

    private final int id;
    private final UUID fingerprint;
    private final LetterGroup group;
    private final long time;
    private final LetterFile file;
    private final long position;
    private final int searchBytes;
    private final int storedBytes;
    private final int bodyBytes;
    private volatile boolean gone;

    IndexedLetter(int id, UUID fingerprint, LetterGroup group, StoredLetter stored, Encoded message, LetterFile file)
            throws IOException {
        byte[] search = LetterSearch.textOf(stored, message);
        byte[] json = ConsoleJson.MAPPER.writeValueAsBytes(stored);
        this.id = id;
        this.fingerprint = fingerprint;
        this.group = group;
        this.time = Objects.requireNonNullElse(stored.failedAt(), NO_TIME);
        this.file = file;
        this.position = file.append(search, json, message.body());
        this.searchBytes = search.length;
        this.storedBytes = json.length;
        this.bodyBytes = message.bodySize();
    }

    /** Higher than that of every letter that was indexed before it. */
    public int id() {
        return id;
    }

    UUID fingerprint() {
        return fingerprint;
    }

    LetterGroup group() {
        return group;
    }

    long time() {
        return time;
    }

    long bytesInFile() {
        return (long) searchBytes + storedBytes + bodyBytes;
    }

    boolean isGone() {
        return gone;
    }

    void markGone() {
        gone = true;
    }

    byte[] searchText() throws IOException {
        return file.read(position, searchBytes);
    }

    StoredLetter stored() throws IOException {
        return ConsoleJson.MAPPER.readValue(file.read(position + searchBytes, storedBytes), StoredLetter.class);
    }

    byte[] body() throws IOException {
        return file.read(position + searchBytes + storedBytes, bodyBytes);
    }
}
