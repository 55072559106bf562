package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.jdbc.sql.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds and keeps the names of one handler's sources. Thread-safe. */
public final class SourceNames {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

    /** The release that says {@code replaces} may get its first message after one that no longer says so has got its own. */
    private static final long ASK_AGAIN_NANOS = Duration.ofSeconds(10).toNanos();

    private record Found(SourceName name, boolean lasts, long atNanos) {}

    private final DataSource dataSource;
    private final @Nullable String given;
    private final Map<Source<?>, Found> found = new ConcurrentHashMap<>();

    /** {@code given} is the name that the user chose, if any. */
    public SourceNames(DataSource dataSource, @Nullable String given) {
        this.dataSource = dataSource;
        this.given = given;
    }

    public SourceName of(Source<?> source) throws SQLException {
        Found last = found.get(source);
        if (last != null && (last.lasts() || System.nanoTime() - last.atNanos() < ASK_AGAIN_NANOS)) {
            return last.name();
        }
        Queue queue = source.queue();
        FirstQueue itself = FirstQueue.itself(queue);
        boolean replaceable = !queue.isStream() && !queue.isPerInstance();
        FirstQueue first = replaceable ? Transaction.onTables(dataSource, sql -> FirstQueue.of(queue, sql)) : itself;
        SourceName name = name(source, first);
        found.put(source, new Found(name, !replaceable || !first.equals(itself), System.nanoTime()));
        return name;
    }

    private SourceName name(Source<?> source, FirstQueue first) {
        SourceName byDefault = SourceName.of(source, first);
        if (given == null) {
            return byDefault;
        }
        GivenNames.use(dataSource, given, byDefault.own())
                .ifPresent(earlier -> LOG.warn(
                        "The sources {} and {} share the sourceName \"{}\". Once one of them has handled an id, the other"
                                + " acks a message with that id and does not handle it. Unless that is intended, give"
                                + " each source a name of its own",
                        StoredText.line(earlier),
                        StoredText.line(byDefault.own()),
                        StoredText.line(given)));
        return SourceName.given(given, source, first);
    }
}
