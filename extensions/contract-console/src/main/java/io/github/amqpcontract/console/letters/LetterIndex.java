package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The dead letters that the console has read, so that looking at them again does not touch the broker.
 *
 * <p>Only the thread of {@link LetterOperations} changes it. The list is guarded by the monitor, and readers get a copy.
 */
public final class LetterIndex {
    private static final int MAX_LETTERS = 250_000;
    private static final long MAX_BYTES = 2L << 30;

    private final Topology topology;
    private final Map<String, IndexedQueue> queues = new LinkedHashMap<>();
    private final Map<String, LetterFile> files = new ConcurrentHashMap<>();
    private final List<IndexedLetter> letters = new ArrayList<>();
    private int lastId;
    private long bytes;

    public LetterIndex(Topology topology, List<String> deadLetterQueues) {
        this.topology = topology;
        deadLetterQueues.forEach(name -> queues.put(name, new IndexedQueue(name)));
    }

    public List<IndexedQueue> queues() {
        return List.copyOf(queues.values());
    }

    public boolean isBeingRead(String name) {
        IndexedQueue queue = queues.get(name);
        return queue != null && queue.isBeingRead();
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
        return letters().stream().filter(letter -> isIn(letter, queue)).toList();
    }

    static boolean isIn(IndexedLetter letter, IndexedQueue queue) {
        return letter.group().key().deadLetterQueue().equals(queue.name());
    }

    /** The queue that a letter is listed under: the one that it failed on, or whose partition that is. */
    String queueOf(StoredLetter letter) {
        String failedOn = letter.queue();
        return failedOn == null
                ? letter.deadLetterQueue()
                : topology.contractQueue(failedOn).map(Queue::name).orElse(failedOn);
    }

    synchronized boolean isFull() {
        return letters.size() >= MAX_LETTERS || bytes >= MAX_BYTES;
    }

    void add(UUID fingerprint, LetterGroup group, StoredLetter stored, Encoded message) throws IOException {
        LetterFile file = files.get(stored.deadLetterQueue());
        if (file == null) {
            file = new LetterFile();
            files.put(stored.deadLetterQueue(), file);
        }
        IndexedLetter letter = new IndexedLetter(++lastId, fingerprint, group, stored, message, file);
        synchronized (this) {
            letters.add(letter);
            bytes += letter.bytesInFile();
        }
    }

    /** Forgets the letters that are gone, and gives back the queue's file if none of its own is left. */
    synchronized void forgetGone(IndexedQueue queue) {
        letters.removeIf(IndexedLetter::isGone);
        bytes = letters.stream().mapToLong(IndexedLetter::bytesInFile).sum();
        if (letters.stream().noneMatch(letter -> isIn(letter, queue))) {
            Optional.ofNullable(files.remove(queue.name())).ifPresent(LetterFile::close);
        }
    }

    void close() {
        files.values().forEach(LetterFile::close);
    }
}
