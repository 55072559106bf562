package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.console.message.FailureText;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Report;
import io.github.amqpcontract.dlq.Selection;
import io.github.amqpcontract.dlq.letter.LimitRefusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One operation on a dead-letter queue. It selects the wanted letters, and brings the index up to date with all that it
 * meets on the way. Used once, by one thread.
 */
final class IndexingPass {
    interface QueueOperation {
        Result<Report, ContractError> run(DeadLetterQueue queue, Selection selection);
    }

    private final LetterIndex index;
    private final IndexedQueue queue;
    private final Set<IndexedLetter> wanted;

    /** The indexed letters that have not come by yet, oldest first. Several can be alike, as after a crash. */
    private final Map<UUID, Deque<IndexedLetter>> expected = new HashMap<>();

    /** By identity, and weak because we are not told of a letter that stays. */
    private final Map<DeadLetter, IndexedLetter> selected = new WeakHashMap<>();

    private long unlisted;

    IndexingPass(LetterIndex index, IndexedQueue queue, Set<IndexedLetter> wanted) {
        this.index = index;
        this.queue = queue;
        this.wanted = wanted;
    }

    Result<Report, ContractError> run(DeadLetterQueue letters, QueueOperation operation, Runnable onRemoved) {
        queue.started();
        IndexedQueue.PassProblem problem =
                new IndexedQueue.PassProblem("The console failed while it read this queue.", false);
        try {
            for (IndexedLetter letter : index.lettersOf(queue)) {
                expected.computeIfAbsent(letter.fingerprint(), unused -> new ArrayDeque<>(1))
                        .add(letter);
            }
            DeadLetterQueue watched = (queue.isRiskAccepted() ? letters.acceptRisk() : letters)
                    .onProgress(queue::progress)
                    .onRemoved(letter -> {
                        Objects.requireNonNull(selected.remove(letter)).markGone();
                        onRemoved.run();
                    });
            Result<Report, ContractError> result =
                    operation.run(watched, Selection.all().where(this::meet));
            if (result.isOk()) {
                expected.values().forEach(missing -> missing.forEach(IndexedLetter::markGone));
            }
            problem = problemOf(result);
            return result;
        } finally {
            index.forgetGone(queue);
            queue.ended(index.lettersOf(queue).size(), unlisted, problem);
        }
    }

    private static IndexedQueue.@Nullable PassProblem problemOf(Result<Report, ContractError> result) {
        String text = FailureText.of(result);
        boolean risky =
                result instanceof Result.Err<Report, ContractError> refused && LimitRefusal.isOne(refused.error());
        return text == null ? null : new IndexedQueue.PassProblem(text, risky);
    }

    private boolean meet(DeadLetter letter) {
        UUID fingerprint = LetterFingerprint.of(letter);
        Deque<IndexedLetter> alike = expected.get(fingerprint);
        if (alike == null || alike.isEmpty()) {
            add(fingerprint, letter);
            return false;
        }
        IndexedLetter known = alike.remove();
        if (wanted.contains(known)) {
            selected.put(letter, known);
        }
        return wanted.contains(known);
    }

    private void add(UUID fingerprint, DeadLetter letter) {
        if (index.isFull()) {
            unlisted++;
            return;
        }
        try {
            index.add(fingerprint, queue, letter);
        } catch (IOException failure) {
            throw new UncheckedIOException("The console cannot write its temporary file: " + failure, failure);
        }
    }
}
