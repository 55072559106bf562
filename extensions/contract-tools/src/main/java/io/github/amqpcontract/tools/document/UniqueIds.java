package io.github.amqpcontract.tools.document;

import java.util.HashSet;
import java.util.Set;

/** Hands out names that are unique in one section of a document, and need no escaping in a reference. */
final class UniqueIds {
    private final Set<String> taken = new HashSet<>();

    String next(String wanted) {
        String base = wanted.isEmpty() ? "unnamed" : wanted.replaceAll("[^\\w.-]", "_");
        String id = base;
        for (int n = 2; !taken.add(id); n++) {
            id = base + "_" + n;
        }
        return id;
    }
}
