package io.github.amqpcontract.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fits other people's text into AMQP's fields and our logs. */
public final class Text {
    /** The most UTF-8 bytes in a name, routing key, id or header name. */
    public static final int SHORT_STRING = 255;

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Text() {}

    public static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }

    public static boolean isShort(String text) {
        return text.length() <= SHORT_STRING / 3 || bytes(text) <= SHORT_STRING;
    }

    /** The longest start of the text that takes at most this many bytes. */
    public static String cut(String text, int maxBytes) {
        CharBuffer rest = CharBuffer.wrap(text);
        UTF_8.newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(rest, ByteBuffer.allocate(maxBytes), true);
        return text.substring(0, rest.position());
    }

    private static boolean isPlainAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    /** The text on one line, with control characters spelled out, so that it cannot forge a log line. */
    public static String printable(String text) {
        return isPlainAscii(text)
                ? text
                : CONTROL.matcher(text)
                        .replaceAll(match -> Matcher.quoteReplacement(
                                String.format("\\u%04x", match.group().codePointAt(0))));
    }
}
