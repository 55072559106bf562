package io.github.amqpcontract.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.regex.Pattern;

/** The charset that a message's content type names. */
public final class BodyCharset {
    private static final Pattern PARAMETER = Pattern.compile("(?i);\\s*charset\\s*=\\s*[\"']?([^\\s;\"']+)");

    private BodyCharset() {}

    /** Its name as given, which may be of no charset at all. */
    public static Optional<String> name(Encoded message) {
        String contentType = message.contentType().orElse("");
        return contentType.indexOf(';') < 0
                ? Optional.empty()
                : PARAMETER.matcher(contentType).results().findFirst().map(named -> named.group(1));
    }

    /** The one in which a body is shown to a person: the named one if this JVM has it, and otherwise UTF-8. */
    public static Charset of(Encoded message) {
        try {
            return name(message).map(Charset::forName).orElse(UTF_8);
        } catch (IllegalArgumentException unknown) {
            return UTF_8;
        }
    }
}
