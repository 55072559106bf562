package io.github.amqpcontract.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The charset in which a body is shown to a person. */
public final class BodyCharset {
    private static final Pattern PARAMETER = Pattern.compile("(?i);\\s*charset\\s*=\\s*[\"']?(\\w[\\w.:+-]*)");

    private BodyCharset() {}

    /** The one that the content type names, if this JVM has it, and otherwise UTF-8. */
    public static Charset of(Encoded message) {
        Matcher named = PARAMETER.matcher(message.contentType().orElse(""));
        try {
            return named.find() ? Charset.forName(named.group(1)) : UTF_8;
        } catch (IllegalArgumentException unknown) {
            return UTF_8;
        }
    }
}
