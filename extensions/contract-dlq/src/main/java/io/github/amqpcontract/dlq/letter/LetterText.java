package io.github.amqpcontract.dlq.letter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.TransitHeaders;
import java.text.Normalizer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The text that a search of a letter goes through: what the tools show of it, without the labels and header names that
 * every letter has. The letter and the query are brought into one spelling, so that neither a producer's escapes nor the
 * indenting of JSON can hide a match.
 */
public final class LetterText {
    private static final String ESCAPED = "\"\\/bfnrt";
    private static final String UNESCAPED = "\"\\/     ";
    private static final String JSON_PUNCTUATION = "{}[]:,";

    private LetterText() {}

    /** Mask the letter first, unless its sensitive values may be found. */
    public static String of(DeadLetter letter) {
        Encoded raw = letter.raw();
        StringBuilder text = new StringBuilder();
        Stream.of(
                        letter.messageId(),
                        letter.queue(),
                        Optional.of(letter.kind()),
                        Optional.of(letter.reason()),
                        letter.rootCause(),
                        Optional.of(String.join(" ", letter.frames())),
                        letter.service(),
                        letter.host(),
                        letter.causedBy(),
                        letter.exchange(),
                        Optional.of(letter.routingKey()),
                        raw.correlationId(),
                        raw.replyTo(),
                        raw.contentType(),
                        raw.type(),
                        raw.appId())
                .flatMap(Optional::stream)
                .forEach(part -> text.append(wanted(part)).append('\n'));
        raw.headers().forEach((name, value) -> {
            if (!TransitHeaders.includes(name, value)) {
                text.append(wanted(name + ": " + LetterJson.text(value))).append('\n');
            }
        });
        BodyView body = BodyView.of(raw);
        // A binary format's strings can still be found in its bytes.
        return text.append(wanted(
                        body.base64() ? new String(Base64.getDecoder().decode(body.text()), UTF_8) : body.text()))
                .toString();
    }

    /** The query as {@link #of} would hold it. */
    public static String wanted(String query) {
        StringBuilder text = new StringBuilder(query.length());
        boolean spaced = false;
        for (int i = 0; i < query.length(); i++) {
            char next = query.charAt(i);
            if (next == '\\' && i + 1 < query.length() && ESCAPED.indexOf(query.charAt(i + 1)) >= 0) {
                next = UNESCAPED.charAt(ESCAPED.indexOf(query.charAt(++i)));
            } else if (next == '\\' && isUnicodeEscape(query, i)) {
                next = (char) Integer.parseInt(query, i + 2, i + 6, 16);
                i += 5;
            }
            if (Character.isWhitespace(next)) {
                spaced = !text.isEmpty();
                continue;
            }
            if (spaced && !isPunctuation(next) && !isPunctuation(text.charAt(text.length() - 1))) {
                text.append(' ');
            }
            spaced = false;
            text.append(next);
        }
        return Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    private static boolean isUnicodeEscape(String text, int at) {
        return at + 6 <= text.length()
                && text.charAt(at + 1) == 'u'
                && text.substring(at + 2, at + 6).chars().allMatch(HexFormat::isHexDigit);
    }

    private static boolean isPunctuation(char each) {
        return JSON_PUNCTUATION.indexOf(each) >= 0;
    }
}
