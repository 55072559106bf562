package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.console.message.ChangeLog;
import io.github.amqpcontract.console.message.FailureText;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Runs every operation on the dead-letter queues, one after another on one thread of its own. So two people never go
 * through a queue at once, and an operation ends properly whatever becomes of the page that asked for it. Thread-safe.
 */
public final class LetterOperations implements AutoCloseable {
    private static final int MAX_RECENT = 20;
    private static final int MAX_LOGGED_IDS = 20;
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Connections connections;
    private final LetterIndex index;
    private final ChangeLog log;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> {
        Thread own = new Thread(task, "amqp-contract-console-letters");
        own.setDaemon(true);
        return own;
    });

    // Guarded by the monitor.
    private final Deque<LetterAction> recent = new ArrayDeque<>();
    private int lastId;

    public LetterOperations(Connections connections, LetterIndex index, ChangeLog log) {
        this.connections = connections;
        this.index = index;
        this.log = log;
    }

    public void read(IndexedQueue queue) {
        if (queue.requestReading()) {
            thread.execute(() -> new IndexingPass(index, queue, Set.of())
                    .run(DeadLetterQueue.of(connections, queue.name()), DeadLetterQueue::list, () -> {}));
        }
    }

    /** Reads a queue on which that could lose letters, and lets every later pass over it go on too. */
    public void readAnyway(IndexedQueue queue, String caller) {
        log.add(caller, "accepted the risk of reading " + queue.name());
        queue.acceptRisk();
        read(queue);
    }

    public LetterAction.ActionView replay(List<IndexedLetter> letters, String caller) throws IOException {
        return submit("replayed", letters, DeadLetterQueue::replay, caller);
    }

    public LetterAction.ActionView discard(List<IndexedLetter> letters, String caller) throws IOException {
        return submit("discarded", letters, DeadLetterQueue::purge, caller);
    }

    public LetterAction.ActionView replayEdited(IndexedLetter letter, UnaryOperator<Encoded> edit, String caller)
            throws IOException {
        return submit(
                "edited and replayed",
                List.of(letter),
                (queue, selection) -> queue.replayEdited(selection, edit),
                caller);
    }

    /** The newest first. */
    public synchronized List<LetterAction.ActionView> recent() {
        return recent.stream().map(LetterAction::view).toList();
    }

    private LetterAction.ActionView submit(
            String verb, List<IndexedLetter> letters, IndexingPass.QueueOperation operation, String caller)
            throws IOException {
        String which = describe(letters);
        LetterAction action = register(verb, letters.size());
        // Before it starts, so that a kill leaves a trace of it.
        log.add(caller, "asked for action " + action.view().id() + ", to have " + which + " " + verb);
        thread.execute(() -> {
            try {
                index.queues().forEach(queue -> run(action, queue, letters, operation));
            } catch (RuntimeException failure) {
                action.problem(FailureText.of(failure));
            } finally {
                action.end();
                LetterAction.ActionView end = action.view();
                log.add(
                        caller,
                        (verb + " " + end.removed() + " of " + end.letters() + " in action " + end.id() + ". "
                                        + String.join(" ", end.problems()))
                                .strip());
            }
        });
        return action.view();
    }

    private synchronized LetterAction register(String verb, int letters) {
        LetterAction action = new LetterAction(++lastId, verb, letters);
        recent.addFirst(action);
        if (recent.size() > MAX_RECENT) {
            recent.removeLast();
        }
        return action;
    }

    private void run(
            LetterAction action,
            IndexedQueue queue,
            List<IndexedLetter> letters,
            IndexingPass.QueueOperation operation) {
        Set<IndexedLetter> wanted = letters.stream()
                .filter(letter -> !letter.isGone() && letter.deadLetterQueue().equals(queue.name()))
                .collect(Collectors.toSet());
        if (wanted.isEmpty()) {
            return;
        }
        Result<Report, ContractError> result = new IndexingPass(index, queue, wanted)
                .run(DeadLetterQueue.of(connections, queue.name()), operation, action::removedOne);
        if (!result.isOk()) {
            action.problem(String.valueOf(FailureText.of(result)));
        } else if (result.getOrThrow().removed() < wanted.size()) {
            result.getOrThrow()
                    .failures()
                    .forEach(group -> action.problem(group.count() + " from "
                            + group.queue().orElse(queue.name()) + " stayed: " + group.reason() + "."));
        }
    }

    private static String describe(List<IndexedLetter> letters) throws IOException {
        List<String> ids = new ArrayList<>();
        for (IndexedLetter letter : letters.subList(0, Math.min(letters.size(), MAX_LOGGED_IDS))) {
            ids.add(letter.row().map(LetterPage.LetterRow::messageId).orElse("no id"));
        }
        String queues =
                letters.stream().map(IndexedLetter::deadLetterQueue).distinct().collect(Collectors.joining(", "));
        return letters.size() + " of " + queues + " (" + String.join(", ", ids)
                + (letters.size() > ids.size() ? ", …)" : ")");
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            thread.awaitTermination(GRACE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        index.close();
    }
}
