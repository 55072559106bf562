package io.github.amqpcontract.tools.document;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Hands out names that are unique in one section of a document, and need no escaping in a reference. */
final class UniqueIds {
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> suffixes = new HashMap<>();

    String next(String wanted) {
        String base = wanted.isEmpty() ? "unnamed" : wanted.replaceAll("[^\\w.-]", "_");
        String id = base;
        while (!taken.add(id)) {
            id = base + "_" + (suffixes.merge(base, 1, Integer::sum) + 1);
        }
        return id;
    }
}
