package io.github.amqpcontract.console.message;

import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator of each change, on one line whatever a message's texts hold. Thread-safe. */
public final class ChangeLog {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeLog.class);
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private final Consumer<String> listener;

    public ChangeLog(Consumer<String> listener) {
        this.listener = listener;
    }

    public void add(String caller, String change) {
        String line = UNPRINTABLE
                .matcher(caller + " " + change)
                .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
        try {
            listener.accept(line);
        } catch (RuntimeException thrownByUser) {
            LOG.warn("The console's onChange listener threw on: {}", line, thrownByUser);
        }
    }
}
