package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.dlq.letter.LetterJson;
import io.github.amqpcontract.dlq.letter.LetterText;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** The little of a letter that stays in memory. The rest is in the {@link LetterStore}. Only {@code gone} ever changes. */
public final class IndexedLetter {
    static final long NO_TIME = Long.MIN_VALUE;

    private static final int SEARCH_TEXT = 0;
    private static final int ROW = 1;
    private static final int WITHOUT_BODY = 2;
    private static final int BODY = 3;

    private final int id;
    private final UUID fingerprint;
    private final String deadLetterQueue;
    private final IndexedGroup group;
    private final long time;
    private final LetterStore store;
    private final LetterStore.StoreEntry entry;
    private volatile boolean gone;

    IndexedLetter(int id, MetLetter met, IndexedGroup group, LetterStore store) throws IOException {
        this.id = id;
        this.fingerprint = met.fingerprint();
        this.deadLetterQueue = met.deadLetterQueue();
        this.group = group;
        this.time = met.shown().time().map(Instant::toEpochMilli).orElse(NO_TIME);
        this.store = store;
        // The body is stored apart, since making JSON of each would take longer than the rest of a pass.
        Encoded withoutBody = met.real().raw().toBuilder().body(new byte[0]).build();
        this.entry = store.add(
                LetterText.of(met.shown()).getBytes(UTF_8),
                ConsoleJson.MAPPER.writeValueAsBytes(LetterPage.LetterRow.of(id, met.shown(), deadLetterQueue)),
                LetterJson.MAPPER.writeValueAsBytes(LetterJson.write(DeadLetter.of(withoutBody))),
                met.real().raw().body());
    }

    /** Higher than that of every letter that was indexed before it. */
    public int id() {
        return id;
    }

    UUID fingerprint() {
        return fingerprint;
    }

    String deadLetterQueue() {
        return deadLetterQueue;
    }

    IndexedGroup group() {
        return group;
    }

    long time() {
        return time;
    }

    LetterStore.StoreEntry entry() {
        return entry;
    }

    boolean isGone() {
        return gone;
    }

    void markGone() {
        gone = true;
    }

    /** This and the next two may be empty once the letter has gone. */
    Optional<byte[]> searchText() throws IOException {
        return store.read(entry, SEARCH_TEXT);
    }

    Optional<LetterPage.LetterRow> row() throws IOException {
        Optional<byte[]> json = store.read(entry, ROW);
        return json.isEmpty()
                ? Optional.empty()
                : Optional.of(ConsoleJson.MAPPER.readValue(json.get(), LetterPage.LetterRow.class));
    }

    /** With nothing masked. */
    public Optional<DeadLetter> whole() throws IOException {
        Optional<byte[]> json = store.read(entry, WITHOUT_BODY);
        Optional<byte[]> body = store.read(entry, BODY);
        if (json.isEmpty() || body.isEmpty()) {
            return Optional.empty();
        }
        Encoded withoutBody = LetterJson.read(LetterJson.MAPPER.readTree(json.get()));
        return Optional.of(
                DeadLetter.of(withoutBody.toBuilder().body(body.get()).build()));
    }
}
