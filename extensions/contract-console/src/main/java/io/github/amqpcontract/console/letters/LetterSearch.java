package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.dlq.letter.LetterText;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the letters that hold a text. A page asks again every second or two, so the last searches are remembered, and only
 * newer letters are read for them. Thread-safe: a remembered search is never changed, only replaced.
 */
public final class LetterSearch {
    private record SearchHits(int upTo, BitSet ids) {}

    private static final int MAX_REMEMBERED = 16;

    private final Map<String, SearchHits> remembered = new ConcurrentHashMap<>();

    /** Of these letters, which are all that the index has, those that hold the text. */
    public List<IndexedLetter> find(List<IndexedLetter> all, String text) throws IOException {
        if (text.isEmpty()) {
            return all;
        }
        BitSet hits = hits(all, LetterText.wanted(text));
        return all.stream().filter(letter -> hits.get(letter.id())).toList();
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
        return letter.searchText()
                .filter(text -> new String(text, ISO_8859_1).contains(wanted))
                .isPresent();
    }
}
