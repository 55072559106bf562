package io.github.amqpcontract.jdbc.handling;

import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import javax.sql.DataSource;

/**
 * Which handler reads each stream's source under the inbox's default name, in this process. Every reader of a stream gets
 * every message, so a second one would take all of them for repeats. Handlers are known by their class, because several
 * workers may run the same one. The class's monitor guards it.
 */
public final class StreamReaders {
    private static final Map<DataSource, Map<String, String>> FIRST = new WeakHashMap<>();

    private StreamReaders() {}

    /** False if a handler of another class has this name in this database. */
    public static synchronized boolean claim(DataSource database, String name, Class<?> handler) {
        return FIRST.computeIfAbsent(database, any -> new HashMap<>())
                .computeIfAbsent(name, any -> handler.getName())
                .equals(handler.getName());
    }
}
