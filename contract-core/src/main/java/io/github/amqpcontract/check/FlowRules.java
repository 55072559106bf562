package io.github.amqpcontract.check;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.QueueTypes;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules for delays, partitions and per-instance queues. */
final class FlowRules {
    private final PartInternals internals;
    private final Set<String> taken;

    private FlowRules(ContractParts parts, PartInternals internals) {
        this.internals = internals;
        this.taken = Stream.concat(parts.queues().stream(), parts.exchanges().stream())
                .map(Part::toString)
                .collect(Collectors.toSet());
    }

    static Stream<Problem> problems(ContractParts parts, PartInternals internals) {
        FlowRules rules = new FlowRules(parts, internals);
        return Stream.of(
                        parts.findings(parts.routes(), rules::route),
                        parts.findings(parts.queues(), rules::partitioned),
                        parts.findings(parts.queues(), rules::perInstance),
                        parts.findings(parts.sources(), FlowRules::source))
                .flatMap(Function.identity());
    }

    private Collection<String> route(Route<?> route) {
        List<String> problems = new ArrayList<>();
        route.longestDelay()
                .filter(longest -> !DelayLevels.isLongest(longest))
                .ifPresent(longest ->
                        problems.add("is delayable by " + longest + ". Give a time from a second to 366 days."));
        DelayLevels.of(route)
                .flatMap(levels -> unusableName(levels.exchanges(), levels.queues(true)))
                .ifPresent(problems::add);
        route.partitionKey()
                .filter(unused -> internals.problems(route.schema()).isEmpty())
                .flatMap(component -> internals.keyProblem(route.schema(), component))
                .ifPresent(why -> problems.add("cannot be partitioned: " + why + "."));
        return problems;
    }

    private Collection<String> partitioned(Queue queue) {
        OptionalInt count = internals.partitionCount(queue);
        if (count.isEmpty()) {
            return List.of();
        }
        if (!Partitions.isCount(count.getAsInt())) {
            return List.of(queue + " has " + count.getAsInt() + " partitions. Give a power of two, up to "
                    + Partitions.MOST + ".");
        }
        if (!QueueTypes.isQuorum(queue)) {
            return List.of(
                    queue + " has partitions, and only quorum queues spread those over workers. Use Queue.quorum().");
        }
        if (queue.isExisting()) {
            return List.of(queue + " has partitions, which are ours to declare. Remove existing().");
        }
        return unusableName(Partitions.exchanges(queue), queue.partitions().stream()).stream()
                .toList();
    }

    private Collection<String> perInstance(Queue queue) {
        if (!queue.isPerInstance()) {
            return List.of();
        }
        if (queue.isExisting()
                || queue.isAutoDelete()
                || queue.arguments().containsKey(Arguments.SINGLE_ACTIVE_CONSUMER)
                || queue.arguments().containsKey(Arguments.EXPIRES)) {
            return List.of(
                    queue
                            + " is each worker's own, and lives as long as that worker. Remove existing(), autoDelete(), expires() and singleActiveConsumer().");
        }
        return Text.isShort(Names.instanceQueue(queue.name(), new UUID(0, 0)))
                ? List.of()
                : List.of(queue + " leaves no room in its name for a worker's id. Shorten it.");
    }

    private static Collection<String> source(Source<?> source) {
        Queue queue = source.queue();
        if (queue.isPerInstance() && source instanceof Command<?>) {
            return List.of(
                    "a command or an RPC is for one handler, and " + queue + " is each worker's own. Use an event.");
        }
        if (queue.partitions().isEmpty()) {
            return List.of();
        }
        if (source.bindings().isEmpty()) {
            return List.of("goes straight to " + queue
                    + ", so nothing could choose a partition. Use a command with an exchange, or an event.");
        }
        return source.route().partitionKey().isPresent()
                ? List.of()
                : List.of(queue + " has partitions, but " + source.route()
                        + " has no key for them. Add partitionedBy().");
    }

    private Optional<String> unusableName(Stream<Exchange> exchanges, Stream<Queue> queues) {
        return Stream.concat(
                        exchanges.map(each -> Map.entry(each.name(), each.toString())),
                        queues.map(each -> Map.entry(each.name(), each.toString())))
                .filter(named -> !Text.isShort(named.getKey()) || taken.contains(named.getValue()))
                .findFirst()
                .map(named -> "needs " + named.getValue()
                        + ", whose name is longer than 255 bytes or is declared by hand. Rename one.");
    }
}
