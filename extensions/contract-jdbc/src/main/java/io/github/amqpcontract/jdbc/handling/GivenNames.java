package io.github.amqpcontract.jdbc.handling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import javax.sql.DataSource;

/**
 * Which sources this process has handled under each {@code sourceName} in each database. It is static because two
 * inboxes that know nothing of each other share their rows all the same. The class's monitor guards it.
 */
final class GivenNames {
    private static final Map<DataSource, Map<String, List<String>>> SOURCES = new WeakHashMap<>();

    private GivenNames() {}

    /** Notes a use of the name. The first time that a further source uses it, this gives the source that came first. */
    static synchronized Optional<String> use(DataSource database, String name, String source) {
        List<String> sources = SOURCES.computeIfAbsent(database, any -> new HashMap<>())
                .computeIfAbsent(name, any -> new ArrayList<>());
        if (sources.contains(source)) {
            return Optional.empty();
        }
        sources.add(source);
        return sources.size() == 1 ? Optional.empty() : Optional.of(sources.get(0));
    }
}
