package io.github.amqpcontract.wire;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Schema;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalInt;

/** The version of its schema in which a message was written. */
public final class MessageVersion {
    /** Left out for version 1, so that a schema with no versions adds nothing to its messages. */
    public static final String HEADER = "x-amqp-contract-version";

    private static final int LONGEST_TEXT = 20;

    private MessageVersion() {}

    /** Empty if the header is no whole number from 1. Some producers send every header as text, or every number as a double. */
    public static OptionalInt of(Encoded message) {
        Object header = message.headers().get(HEADER);
        if (header == null) {
            return OptionalInt.of(1);
        }
        if (header instanceof Integer version && version >= 1) {
            return OptionalInt.of(version);
        }
        String text = header.toString().strip();
        try {
            int version = text.length() > LONGEST_TEXT ? 0 : new BigDecimal(text).intValueExact();
            return version < 1 ? OptionalInt.empty() : OptionalInt.of(version);
        } catch (NumberFormatException | ArithmeticException noWholeNumber) {
            return OptionalInt.empty();
        }
    }

    /** Says on a message in which version its body is. */
    public static Encoded.Builder stamp(Encoded.Builder message, int version) {
        return version == 1 ? message.removeHeader(HEADER) : message.header(HEADER, version);
    }

    /** The schema that describes this message's body: the reader itself, or one that it upgrades. Empty if it knows none. */
    public static Optional<Schema<?>> writtenAs(Schema<?> reader, Encoded message) {
        int version = of(message).orElse(0);
        return Optional.ofNullable(
                version == reader.version() ? reader : reader.upgrades().get(version));
    }
}
