package io.github.amqpcontract.bench.measure;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asked for.
 *
 * @param scale multiplies the messages in a round
 * @param chart where to draw the main table
 * @param testkitBroker whether the broker leaves its schedulers unbound
 */
public record BenchSettings(
        int rounds,
        double scale,
        Pattern rows,
        Pattern peers,
        @Nullable Path chart,
        boolean testkitBroker) {
    public static final Pattern ANY = Pattern.compile("");

    public int scaled(int messages) {
        return (int) Math.max(1, Math.round(messages * scale));
    }

    public boolean wantsRow(String name) {
        return rows.matcher(name).find();
    }

    public boolean wantsPeer(String name) {
        return peers.matcher(name).find();
    }
}
