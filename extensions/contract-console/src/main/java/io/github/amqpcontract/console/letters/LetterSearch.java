package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.console.message.ReadableBody;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Finds the letters that hold a text. A page asks again every second or two, so the last searches are remembered, and only
 * newer letters are read for them. Thread-safe: a remembered search is never changed, only replaced.
 */
public final class LetterSearch {
    private record SearchHits(int upTo, BitSet ids) {}

    private static final int MAX_BODY_CHARS = 64 << 10;
    private static final int MAX_REMEMBERED = 16;

    private final Map<String, SearchHits> remembered = new ConcurrentHashMap<>();

    /** What a search goes through: the id, reason, key, properties, headers and the start of the body. */
    static byte[] textOf(StoredLetter letter, Encoded message) {
        StringBuilder text = new StringBuilder();
        Stream.concat(
                        Stream.of(
                                letter.messageId(),
                                letter.queue(),
                                letter.kind(),
                                letter.reason(),
                                letter.routingKey()),
                        letter.properties().values().stream())
                .filter(Objects::nonNull)
                .forEach(part -> text.append(part).append('\n'));
        letter.headers()
                .forEach((name, value) -> text.append(name)
                        .append(": ")
                        .append(value instanceof String plain ? plain : ConsoleJson.text(value))
                        .append('\n'));
        ReadableBody body = ReadableBody.of(message);
        // A binary format's strings can still be found in its bytes.
        String content = body.base64() ? new String(Base64.getMimeDecoder().decode(body.text()), UTF_8) : body.text();
        text.append(content, 0, Math.min(content.length(), MAX_BODY_CHARS));
        return text.toString().toLowerCase(Locale.ROOT).getBytes(UTF_8);
    }

    /** Of these letters, which are all that the index has, those with the filter's text and queue. */
    public List<IndexedLetter> find(List<IndexedLetter> all, LetterFilter filter) throws IOException {
        Stream<IndexedLetter> ofQueue = all.stream().filter(filter::isOfQueue);
        if (filter.text().isEmpty()) {
            return ofQueue.toList();
        }
        BitSet hits = hits(all, filter.text().toLowerCase(Locale.ROOT));
        return ofQueue.filter(letter -> hits.get(letter.id())).toList();
    }

    private BitSet hits(List<IndexedLetter> all, String text) throws IOException {
        SearchHits before = remembered.getOrDefault(text, new SearchHits(0, new BitSet()));
        // As Latin-1, the bytes of UTF-8 can be searched with no decoding.
        String wanted = new String(text.getBytes(UTF_8), ISO_8859_1);
        BitSet ids = (BitSet) before.ids.clone();
        int upTo = before.upTo;
        for (IndexedLetter letter : all) {
            if (letter.id() > upTo) {
                ids.set(letter.id(), holds(letter, wanted));
                upTo = letter.id();
            }
        }
        if (remembered.size() >= MAX_REMEMBERED) {
            remembered.clear();
        }
        remembered.put(text, new SearchHits(upTo, ids));
        return ids;
    }

    private static boolean holds(IndexedLetter letter, String wanted) throws IOException {
        try {
            return new String(letter.searchText(), ISO_8859_1).contains(wanted);
        } catch (ClosedChannelException queueIsEmptyNow) {
            return false;
        }
    }
}
