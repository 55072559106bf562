package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.AMQP;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Every place where we read the broker's words, because its reply code does not tell two refusals apart. Tests hold each
 * against the real brokers. The broker cuts its text at 255 bytes, so a very long name can hide what is looked for.
 */
public final class BrokerWording {
    private static final Pattern DIFFERENCE = Pattern.compile(
            "inequivalent arg '(?<argument>[^']*)' .*: received (?<ours>.*) but current is (?<theirs>.*)");
    private static final Pattern TOPIC = Pattern.compile("ACCESS_REFUSED - (\\w+ )?access to topic ");

    /** An argument or flag of an exchange or queue, with the value that we declared and the one that the broker has. */
    public record Difference(String argument, String ours, String theirs) {}

    private BrokerWording() {}

    public static Optional<Difference> difference(AMQP.Channel.Close refusal) {
        Matcher words = DIFFERENCE.matcher(refusal.getReplyText());
        return words.find()
                ? Optional.of(new Difference(words.group("argument"), words.group("ours"), words.group("theirs")))
                : Optional.empty();
    }

    /** Whether the exchange or queue exists with another value of this argument. */
    public static boolean isAboutArgument(AMQP.Channel.Close refusal, String argument) {
        return refusal.getReplyText().contains("inequivalent arg '" + argument + "'");
    }

    /** Whether the user may write to the exchange, but not with that routing key. */
    public static boolean isAboutRoutingKey(AMQP.Channel.Close refusal) {
        return TOPIC.matcher(refusal.getReplyText()).lookingAt();
    }

    /** Whether the broker refused a body as too large, and that was one of another size than this. */
    public static boolean isAboutAnotherBody(String refusal, int bodySize) {
        return refusal.contains("message size ") && !refusal.contains("message size " + bodySize + " ");
    }

    /** The OAuth plugin has no other error to report, and its name comes earlier in the text than "expired" does. */
    static boolean isExpiredToken(AMQP.Channel.Close refusal) {
        return refusal.getReplyCode() == AMQP.ACCESS_REFUSED
                && refusal.getReplyText().contains(", backend rabbit_auth_backend_oauth2");
    }
}
