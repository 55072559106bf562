package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.dlq.letter.LetterGroups;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The dead letters that the console has read, so that looking at them again does not touch the broker.
 *
 * <p>Only the thread of {@link LetterOperations} changes it, and owns the groups. The list is guarded by the monitor, and
 * readers get a copy.
 */
public final class LetterIndex {
    private static final Logger LOG = LoggerFactory.getLogger(LetterIndex.class);
    private static final int MAX_LETTERS = 250_000;
    private static final long MAX_BYTES = 2L << 30;
    private static final int MAX_GROUPS = 1_000;

    private final LetterSchemas schemas;
    private final Map<String, IndexedQueue> queues = new LinkedHashMap<>();
    private final LetterStore store = new LetterStore();
    private final List<IndexedLetter> letters = new ArrayList<>();

    /** For each dead-letter queue, so that a flood in one leaves the others their groups. */
    private final Map<String, LetterGroups> groups = new HashMap<>();

    private final Map<Map.Entry<String, LetterGroups.Group>, IndexedGroup> groupIds = new HashMap<>();
    private int lastId;

    public LetterIndex(LetterSchemas schemas, List<String> deadLetterQueues) {
        this.schemas = schemas;
        deadLetterQueues.forEach(name -> queues.put(name, new IndexedQueue(name)));
    }

    public List<IndexedQueue> queues() {
        return List.copyOf(queues.values());
    }

    public Optional<IndexedQueue> queue(String name) {
        return Optional.ofNullable(queues.get(name));
    }

    /** Those that are still in their queues, by id. */
    public synchronized List<IndexedLetter> letters() {
        return letters.stream().filter(letter -> !letter.isGone()).toList();
    }

    public synchronized Optional<IndexedLetter> letter(long id) {
        return letters.stream()
                .filter(letter -> letter.id() == id && !letter.isGone())
                .findFirst();
    }

    List<IndexedLetter> lettersOf(IndexedQueue queue) {
        return letters().stream()
                .filter(letter -> letter.deadLetterQueue().equals(queue.name()))
                .toList();
    }

    synchronized boolean isFull() {
        return letters.size() >= MAX_LETTERS || store.bytes() >= MAX_BYTES;
    }

    void add(UUID fingerprint, IndexedQueue queue, DeadLetter real) throws IOException {
        DeadLetter shown = schemas.shown(real);
        String listedUnder = LetterGroups.cut(schemas.queueOf(real, queue.name()));
        LetterGroups.Group alike = groups.computeIfAbsent(queue.name(), unused -> new LetterGroups(MAX_GROUPS))
                .groupOf(listedUnder, shown.kind(), shown.reason());
        IndexedGroup group =
                groupIds.computeIfAbsent(Map.entry(listedUnder, alike), unused -> IndexedGroup.of(listedUnder, alike));
        IndexedLetter letter =
                new IndexedLetter(++lastId, new MetLetter(fingerprint, queue.name(), real, shown), group, store);
        synchronized (this) {
            letters.add(letter);
        }
    }

    /** Forgets the letters that are gone, and gives back their room. */
    void forgetGone(IndexedQueue queue) {
        synchronized (this) {
            letters.removeIf(IndexedLetter::isGone);
        }
        if (lettersOf(queue).isEmpty()) {
            groups.remove(queue.name());
        }
        List<IndexedLetter> left = letters();
        groupIds.values().retainAll(left.stream().map(IndexedLetter::group).collect(Collectors.toSet()));
        try {
            store.shrinkTo(left.stream().map(IndexedLetter::entry).toList());
        } catch (IOException failure) {
            LOG.warn("The console cannot shrink its temporary file, and tries again after the next pass", failure);
        }
    }

    void close() {
        store.close();
    }
}
