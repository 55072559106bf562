package io.github.amqpcontract.console.map;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.client.topology.MigrationRecord;
import io.github.amqpcontract.console.look.BackgroundLook;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows the queues that are being replaced, each of which is one card with its successor. Thread-safe. */
final class ReplacementWatch implements AutoCloseable {
    /** What is left is the messages that are ready or waiting in the old queue. */
    record ReplacementProgress(String phase, int step, int steps, long left) {}

    private static final List<MigrationStep> STEPS = List.of(MigrationStep.values());

    private final Map<String, Replacement> replacements;
    private final Connections connections;
    private final BackgroundLook<Map<String, MigrationStep>> look =
            new BackgroundLook<>(Duration.ofSeconds(5), this::readSteps);
    private final Set<String> retired = ConcurrentHashMap.newKeySet();

    ReplacementWatch(Connections connections, List<Replacement> replacements) {
        this.connections = connections;
        this.replacements = replacements.stream()
                .collect(Collectors.toMap(each -> each.queue().name(), Function.identity()));
    }

    Stream<Queue> oldQueues() {
        return replacements.values().stream().flatMap(each -> each.oldQueues().stream());
    }

    /** Whether this is an old queue that nobody needs any more. */
    boolean isRetired(String queue) {
        return retired.contains(queue);
    }

    QueueStatus status(MappedQueue card, Function<String, DepthHistory> histories) {
        Replacement replacement = replacements.get(card.name());
        if (replacement == null) {
            return QueueStatus.of(card, histories);
        }
        // The old queues go one by one, so it is no trouble if one is missing.
        Function<List<Queue>, List<Queue>> standing = queues -> queues.stream()
                .filter(queue -> !histories.apply(queue.name()).isMissing())
                .toList();
        List<Queue> old = standing.apply(replacement.oldConsumed());
        List<Queue> oldWaiting = standing.apply(replacement.oldWaiting());
        MigrationStep step = Objects.requireNonNullElse(look.ask().value(), Map.<String, MigrationStep>of())
                .get(card.name());
        // Until the old queue is worked off, the new one may rightly have a backlog and no consumer.
        boolean oldIsAtWork = !old.isEmpty() && (step == null || !step.isAtLeast(MigrationStep.DRAINED));
        MappedQueue both = new MappedQueue(
                card.name(),
                card.role(),
                oldIsAtWork ? old : card.own(),
                concat(card.waiting(), oldWaiting),
                concat(
                        card.dead(),
                        standing.apply(replacement.oldDeadLetterQueue().stream().toList())),
                card.stranded());
        long left = concat(old, oldWaiting).stream()
                .mapToLong(queue -> histories.apply(queue.name()).depthAgo(0))
                .sum();
        return QueueStatus.of(
                both,
                oldIsAtWork ? card.own() : old,
                step == null
                        ? null
                        : new ReplacementProgress(
                                phase(step, !old.isEmpty()), STEPS.indexOf(step), STEPS.size() - 1, left),
                histories);
    }

    private static String phase(MigrationStep step, boolean oldStands) {
        return switch (step) {
            case WAITING -> "waiting for migrate";
            case BEGUN -> "moving the bindings";
            case SWITCHED -> "finishing the old queue";
            case DRAINED -> "the old queue is not retired yet";
            case RETIRED -> oldStands ? "the old queue is still there" : "done";
        };
    }

    private Result<Map<String, MigrationStep>, ContractError> readSteps() {
        return PlainChannel.open(connections).flatMap(channel -> {
            try (channel) {
                Map<String, MigrationStep> steps = new HashMap<>();
                for (Replacement each : replacements.values()) {
                    MigrationStep step = MigrationRecord.step(channel.channel().getConnection(), each);
                    steps.put(each.queue().name(), step);
                    List<String> old =
                            each.oldQueues().stream().map(Queue::name).toList();
                    if (step == MigrationStep.RETIRED) {
                        retired.addAll(old);
                    } else {
                        old.forEach(retired::remove);
                    }
                }
                return Result.ok(steps);
            } catch (IOException failure) {
                return Result.defect(failure);
            }
        });
    }

    private static List<Queue> concat(List<Queue> first, List<Queue> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    @Override
    public void close() {
        look.close();
    }
}
