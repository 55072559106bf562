package io.github.amqpcontract.check;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.Partitions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** All that a checked contract puts on the broker: its own parts, and those that they stand for or need. */
public record BrokerLayout(List<Exchange> exchanges, List<Queue> queues, List<Binding> bindings) {
    /** {@code waitDelays} gives a queue's distinct retry delays. */
    public static BrokerLayout of(CheckedContract checked, Function<Queue, List<Long>> waitDelays) {
        ContractParts parts = checked.parts();
        boolean typeScript = checked.typeScript();
        List<DelayLevels> delays = parts.routes().stream()
                .flatMap(route -> DelayLevels.of(route).stream())
                .toList();
        return new BrokerLayout(
                join(
                        parts.exchanges().stream(),
                        parts.queues().stream().flatMap(Partitions::exchanges),
                        delays.stream().flatMap(DelayLevels::exchanges)),
                join(
                        parts.queues().stream()
                                .flatMap(queue -> Stream.concat(
                                        BrokerQueues.standingFor(queue).stream()
                                                .map(each -> BrokerQueues.declared(each, typeScript)),
                                        BrokerQueues.waitQueues(queue, waitDelays.apply(queue), typeScript))),
                        delays.stream().flatMap(each -> each.queues(checked.allowsUnrouted(each.route())))),
                join(
                        // A partition has its way in before anything is routed toward it.
                        parts.queues().stream().flatMap(Partitions::bindings),
                        parts.bindings().stream()
                                .filter(binding -> binding.toQueue()
                                        .filter(Queue::isPerInstance)
                                        .isEmpty())
                                .map(Partitions::redirected),
                        checked.bindingsForCopies(),
                        delays.stream().flatMap(each -> each.bindings(checked.allowsUnrouted(each.route())))));
    }

    @SafeVarargs
    private static <P> List<P> join(Stream<P>... all) {
        Set<P> joined = new LinkedHashSet<>();
        for (Stream<P> some : all) {
            some.forEach(joined::add);
        }
        return List.copyOf(joined);
    }
}
