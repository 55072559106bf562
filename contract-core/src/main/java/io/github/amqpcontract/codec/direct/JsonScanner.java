package io.github.amqpcontract.codec.direct;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.wire.Sendable;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;

/**
 * Steps through JSON in UTF-8, for a caller that knows what should come next. Jackson's parser alone takes two thirds of
 * the time and memory of its whole decoding, which leaves too little for validation. This one explains nothing: it takes
 * only what RFC 8259 allows, and throws {@link UnusualValueException} at anything else. For one thread.
 */
final class JsonScanner {
    /** Well within Jackson's limits on the length of a name or a number. */
    private static final int MAX_TOKEN = 900;

    /** Deeper than this, it is the general path that finds out whether the stack suffices. */
    private static final int MAX_DEPTH = 100;

    /** Any number of this many digits fits a long. */
    private static final int LONG_DIGITS = 18;

    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    private final byte[] bytes;
    private int at;
    private int levelsLeft;

    /** Where the last scalar began. */
    private int start;

    private long unscaled;

    JsonScanner(byte[] bytes, int maxNesting) {
        this.bytes = bytes;
        this.levelsLeft = Math.min(maxNesting, MAX_DEPTH);
    }

    /** The next byte that is not white space; zero at the end. */
    byte peek() {
        for (; at < bytes.length; at++) {
            byte next = bytes[at];
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
                return next;
            }
        }
        return 0;
    }

    void expect(char punctuation) throws UnusualValueException {
        UnusualValueException.unless(peek() == punctuation);
        at++;
    }

    void expectEnd() throws UnusualValueException {
        peek();
        UnusualValueException.unless(at == bytes.length);
    }

    /** Steps over these bytes if they come next. */
    boolean take(byte[] literal) {
        peek();
        int from = at;
        if (literal.length > bytes.length - from) {
            return false;
        }
        for (int i = 0; i < literal.length; i++) {
            if (bytes[from + i] != literal[i]) {
                return false;
            }
        }
        at = from + literal.length;
        return true;
    }

    boolean takeNull() {
        return peek() == 'n' && take(NULL);
    }

    void open(char bracket) throws UnusualValueException {
        expect(bracket);
        UnusualValueException.unless(--levelsLeft >= 0);
    }

    /** Steps over the comma before a further field or element, or else over the closing bracket. */
    boolean hasMore(char closing, boolean first) throws UnusualValueException {
        if (peek() == closing) {
            at++;
            levelsLeft++;
            return false;
        }
        if (!first) {
            expect(',');
        }
        return true;
    }

    /** A field's name. It steps over the colon too. */
    String name() throws UnusualValueException {
        String name = text();
        UnusualValueException.unless(name.length() <= MAX_TOKEN && Sendable.textProblem(name) == null);
        expect(':');
        return name;
    }

    String text() throws UnusualValueException {
        expect('"');
        int from = at;
        start = from - 1;
        boolean ascii = true;
        boolean escaped = false;
        for (int i = from; i < bytes.length; i++) {
            byte next = bytes[i];
            if (next == '"') {
                at = i + 1;
                String raw = ascii ? new String(bytes, from, i - from, ISO_8859_1) : decoded(from, i);
                return escaped ? unescaped(raw) : raw;
            } else if (next == '\\') {
                escaped = true;
                i++;
            } else if (next < ' ') {
                UnusualValueException.unless(next < 0);
                ascii = false;
            }
        }
        throw new UnusualValueException();
    }

    /** The JDK puts U+FFFD for whatever is malformed. */
    private String decoded(int from, int to) throws UnusualValueException {
        String text = new String(bytes, from, to - from, UTF_8);
        UnusualValueException.unless(text.indexOf('\uFFFD') < 0);
        return text;
    }

    private static String unescaped(String raw) throws UnusualValueException {
        StringBuilder text = new StringBuilder(raw.length());
        int from = 0;
        for (int slash = raw.indexOf('\\'); slash >= 0; slash = raw.indexOf('\\', from)) {
            text.append(raw, from, slash);
            from = slash + 2;
            if (raw.charAt(slash + 1) == 'u') {
                text.append((char) HexFormat.fromHexDigits(raw, from, from + 4));
                from += 4;
            } else {
                int escape = "\"\\/bfnrt".indexOf(raw.charAt(slash + 1));
                UnusualValueException.unless(escape >= 0);
                text.append("\"\\/\b\f\n\r\t".charAt(escape));
            }
        }
        return text.append(raw, from, raw.length()).toString();
    }

    boolean isAtNumber() {
        byte next = peek();
        return next == '-' || isDigit(next);
    }

    /**
     * Steps over the number that {@link #isAtNumber} has found.
     *
     * @return how many digits of {@link #unscaled} follow the point; -1 if the number is too long for that, has an
     *     exponent, or is a negative zero
     */
    int number() throws UnusualValueException {
        start = at;
        boolean negative = takeByte('-');
        unscaled = 0;
        int digits = takeByte('0') ? 1 : digits();
        int scale = takeByte('.') ? digits() : 0;
        boolean exponent = takeByte('e') || takeByte('E');
        if (exponent) {
            if (!takeByte('+')) {
                takeByte('-');
            }
            digits();
        }
        UnusualValueException.unless(at - start <= MAX_TOKEN);
        unscaled = negative ? -unscaled : unscaled;
        return exponent || digits + scale > LONG_DIGITS || (negative && unscaled == 0) ? -1 : scale;
    }

    /** The last number, without its point. */
    long unscaled() {
        return unscaled;
    }

    private int digits() throws UnusualValueException {
        int from = at;
        int i = from;
        long value = unscaled;
        for (; i < bytes.length && isDigit(bytes[i]); i++) {
            value = value * 10 + (bytes[i] - '0');
        }
        UnusualValueException.unless(i > from);
        unscaled = value;
        at = i;
        return i - from;
    }

    private static boolean isDigit(byte next) {
        return next >= '0' && next <= '9';
    }

    private boolean takeByte(char wanted) {
        if (at < bytes.length && bytes[at] == wanted) {
            at++;
            return true;
        }
        return false;
    }

    boolean flag() throws UnusualValueException {
        boolean value = peek() == 't';
        start = at;
        UnusualValueException.unless(take(value ? TRUE : FALSE));
        return value;
    }

    /** A field that is there twice makes a body invalid even where nothing reads it. */
    void skipValue() throws UnusualValueException {
        if (peek() == '[') {
            open('[');
            for (boolean first = true; hasMore(']', first); first = false) {
                skipValue();
            }
        } else if (peek() == '{') {
            open('{');
            for (Set<String> names = new HashSet<>(); hasMore('}', names.isEmpty()); ) {
                UnusualValueException.unless(names.add(name()));
                skipValue();
            }
        } else if (peek() == '"') {
            text();
        } else if (isAtNumber()) {
            number();
        } else if (!takeNull()) {
            flag();
        }
    }

    /** The last scalar, as it is written. */
    String lastScalar() {
        return new String(bytes, start, at - start, UTF_8);
    }
}
