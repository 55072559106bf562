package io.github.amqpcontract.sensitive;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Masks values wherever a text quotes them. An exception may have cut a value short, changed its case or taken out its
 * spaces, so only letters and digits are compared, and a long enough piece of a value counts. Used once.
 */
final class TextMask {
    /** A match of this many letters and digits is no coincidence. A shorter value has to stand as a word of its own. */
    private static final int PIECE = 8;

    /** In a value up to this length, such as a name or an address, each word counts too. */
    private static final int LONGEST_PHRASE = 64;

    /** No log line or header keeps more of a text than this. */
    private static final int LONGEST_TEXT = 16 << 10;

    private static final int SHORTEST_WORD = 3;
    private static final Pattern SPACE = Pattern.compile("\\s+");

    private final String text;
    private final String letters;

    /** Where each of the letters is in the text. */
    private final int[] places;

    private final Map<String, List<Integer>> pieces = new HashMap<>();
    private final BitSet hidden = new BitSet();

    private TextMask(String text) {
        this.text = text;
        this.letters = lettersOf(text);
        this.places = new int[letters.length()];
        for (int i = 0, letter = 0; i < text.length(); i++) {
            if (counts(text.charAt(i))) {
                places[letter++] = i;
            }
        }
        for (int i = 0; i + PIECE <= letters.length(); i++) {
            pieces.computeIfAbsent(letters.substring(i, i + PIECE), piece -> new ArrayList<>())
                    .add(i);
        }
    }

    static String apply(String text, Collection<String> values) {
        if (values.isEmpty()) {
            return text;
        }
        TextMask mask = new TextMask(text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text);
        for (String value : values) {
            mask.hide(lettersOf(value));
            if (value.length() <= LONGEST_PHRASE) {
                SPACE.splitAsStream(value)
                        .map(TextMask::lettersOf)
                        .filter(word -> word.length() >= SHORTEST_WORD)
                        .forEach(mask::hide);
            }
        }
        return mask.result();
    }

    private void hide(String value) {
        for (int i = 0; i + PIECE <= value.length() && !pieces.isEmpty(); i++) {
            List<Integer> starts = pieces.remove(value.substring(i, i + PIECE));
            if (starts != null) {
                starts.forEach(start -> hidden.set(places[start], places[start + PIECE - 1] + 1));
            }
        }
        if (value.isEmpty() || value.length() >= PIECE) {
            return;
        }
        for (int start = letters.indexOf(value); start >= 0; start = letters.indexOf(value, start + 1)) {
            int from = places[start];
            int to = places[start + value.length() - 1] + 1;
            if (isEdge(from, value) && isEdge(to, value)) {
                hidden.set(from, to);
            }
        }
    }

    /** Whether a word ends here. A number ends where letters begin, and a script without spaces can end one anywhere. */
    private boolean isEdge(int index, String value) {
        if (index == 0 || index == text.length()) {
            return true;
        }
        char before = text.charAt(index - 1);
        char after = text.charAt(index);
        return !counts(before)
                || !counts(after)
                || Character.isIdeographic(before)
                || Character.isIdeographic(after)
                || (value.length() >= SHORTEST_WORD && Character.isDigit(before) != Character.isDigit(after));
    }

    private String result() {
        StringBuilder masked = new StringBuilder();
        int shown = 0;
        for (int from = hidden.nextSetBit(0); from >= 0; from = hidden.nextSetBit(shown)) {
            masked.append(text, shown, from).append(SensitiveValues.MASK);
            shown = hidden.nextClearBit(from);
        }
        return masked.append(text, shown, text.length()).toString();
    }

    private static String lettersOf(String text) {
        StringBuilder letters = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            if (counts(text.charAt(i))) {
                letters.append(Character.toLowerCase(text.charAt(i)));
            }
        }
        return letters.toString();
    }

    private static boolean counts(char each) {
        return Character.isLetterOrDigit(each) || Character.isSurrogate(each);
    }
}
