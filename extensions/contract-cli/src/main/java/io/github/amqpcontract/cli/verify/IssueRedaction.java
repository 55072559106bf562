package io.github.amqpcontract.cli.verify;

/** Takes out of an issue what came from the message. That keeps payloads private, and makes like issues equal. */
final class IssueRedaction {
    private IssueRedaction() {}

    /** A map's key may hold brackets itself, so all from the first key to the last bracket goes. */
    static String path(String path) {
        return path.replaceAll("\\[\\d+]", "[]").replaceFirst("(?s)\\[(?!]).*]", "[]");
    }

    /** A rule's own words start with "must". Any other message quotes values, or gives an exception's words after a colon. */
    static String message(String message) {
        return message.startsWith("must ")
                ? message
                : message.replaceFirst("(?s)\".*\"", "\"...\"")
                        .replaceFirst("(?s)( at line \\d+, column \\d+)?: .*", "");
    }
}
