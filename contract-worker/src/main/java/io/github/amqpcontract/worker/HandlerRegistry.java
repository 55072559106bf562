package io.github.amqpcontract.worker;

import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.routing.PartitionKeys;
import io.github.amqpcontract.worker.consume.QueuePlan;
import io.github.amqpcontract.worker.handle.BatchStep;
import io.github.amqpcontract.worker.handle.HandlerPipeline;
import io.github.amqpcontract.worker.handle.HandlerStep;
import io.github.amqpcontract.worker.handle.RpcResponder;
import io.github.amqpcontract.worker.handle.Thrown;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The handlers and middleware given to a builder, and their check against the contract. */
final class HandlerRegistry {
    private record Entry(
            Source<?> source,
            Function<Topology, HandlerPipeline.LastStep> last,
            boolean replies,
            GivenOptions options) {}

    private record Wrapping(@Nullable Source<?> source, Middleware<Object> middleware) {}

    private final OptionProblems problems;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Wrapping> wrappings = new ArrayList<>();
    private final List<Class<? extends Throwable>> retryOn = new ArrayList<>();
    private GivenOptions defaults = new GivenOptions();
    private final Map<String, GivenOptions> overridesByQueue = new LinkedHashMap<>();

    HandlerRegistry(OptionProblems problems) {
        this.problems = problems;
    }

    void defaults(UnaryOperator<ConsumeOptions<Object>> options) {
        defaults = given("defaultOptions", options).over(defaults);
    }

    void override(String queue, UnaryOperator<ConsumeOptions<Object>> options) {
        if (problems.given("overrideOptions", queue)) {
            overridesByQueue.merge(queue, given("overrideOptions", options), (earlier, later) -> later.over(earlier));
        }
    }

    <T> void handle(Source<T> source, Handler<? super T> handler, UnaryOperator<ConsumeOptions<T>> options) {
        if (problems.given("handle", source) && problems.given("handle", handler)) {
            entries.add(new Entry(source, last(handler), false, given("handle", options)));
        }
    }

    @SuppressWarnings("unchecked") // it only ever gets its own source's payloads
    <T> void handleBatch(Source<T> source, BatchHandler<T> handler, UnaryOperator<ConsumeOptions<T>> options) {
        if (problems.given("handleBatch", source) && problems.given("handleBatch", handler)) {
            entries.add(new Entry(
                    source,
                    topology -> new BatchStep((BatchHandler<Object>) handler),
                    false,
                    given("handleBatch", options)));
        }
    }

    <Q, R, E> void serve(Rpc<Q, R, E> rpc, RpcHandler<Q, R, E> handler, UnaryOperator<ConsumeOptions<Q>> options) {
        if (problems.given("serve", rpc) && problems.given("serve", handler)) {
            entries.add(new Entry(
                    rpc.requests(),
                    topology -> new RpcResponder<>(
                            rpc, handler, topology.isCompatibleWithSpringAmqp(), ValueAccess.INSTANCE),
                    true,
                    given("serve", options)));
        }
    }

    @SuppressWarnings("unchecked") // it only ever gets its own source's payloads
    void use(@Nullable Source<?> source, Middleware<?> middleware) {
        if (problems.given("use", middleware)) {
            wrappings.add(new Wrapping(source, (Middleware<Object>) middleware));
        }
    }

    void retryOn(Class<? extends Throwable> type) {
        if (problems.given("retryOn", type)) {
            retryOn.add(type);
        }
    }

    @SuppressWarnings("unchecked") // it only ever gets its own source's payloads
    private static Function<Topology, HandlerPipeline.LastStep> last(Handler<?> handler) {
        return topology -> new HandlerStep((Handler<Object>) handler);
    }

    private <T> GivenOptions given(String method, UnaryOperator<ConsumeOptions<T>> options) {
        try {
            return options.apply(new ConsumeOptions<>()).given;
        } catch (RuntimeException thrown) {
            problems.require(
                    false,
                    method,
                    "its options are null or threw " + Thrown.describe(thrown) + ". Return the options.");
            return new GivenOptions();
        }
    }

    HandlerPipeline forReading(Topology topology, Source<?> source, Handler<?> handler) {
        return pipeline(topology, source, new Entry(source, last(handler), false, new GivenOptions()));
    }

    /** One plan for each queue that has handlers. They are fit for use only if nothing was added to {@code found}. */
    List<QueuePlan> plan(Topology topology, boolean partial, OptionProblems found) {
        Stream.concat(entries.stream().map(Entry::source), wrappings.stream().map(Wrapping::source))
                .filter(Objects::nonNull)
                .forEach(source -> requireInContract(topology, source, found));
        Map<String, List<Source<?>>> byQueue = topology.sources().stream()
                .collect(Collectors.groupingBy(
                        source -> source.queue().name(), LinkedHashMap::new, Collectors.toList()));
        overridesByQueue
                .keySet()
                .forEach(queue -> found.require(
                        byQueue.containsKey(queue),
                        "options for \"" + queue + "\"",
                        "the contract has no such queue to consume. It has " + String.join(", ", byQueue.keySet())
                                + "."));
        List<QueuePlan> plans = new ArrayList<>();
        for (List<Source<?>> sources : byQueue.values()) {
            boolean consumed =
                    sources.stream().anyMatch(source -> !entriesOf(source).isEmpty());
            if (consumed || !partial) {
                sources.forEach(source -> requireOneHandler(topology, source, consumed, found));
            }
            if (consumed) {
                planQueue(topology, sources, found).ifPresent(plans::add);
            }
        }
        found.require(
                !plans.isEmpty() || !found.list().isEmpty(),
                "handle",
                "the worker has no handler. Call handle() or serve().");
        return plans;
    }

    static void checkReading(
            Topology topology, Source<?> source, StreamPosition from, StreamPosition until, OptionProblems found) {
        if (found.given("read", source) && found.given("read", from) && found.given("read", until)) {
            requireInContract(topology, source, found);
            found.require(
                    source.queue().isStream(),
                    "read",
                    source.queue() + " is no stream, so it cannot be read again. Use Queue.stream().");
            from.check("read", found);
            until.check("read", found);
        }
    }

    private static void requireInContract(Topology topology, Source<?> source, OptionProblems found) {
        found.require(
                topology.sources().contains(source),
                source.toString(),
                "is not in the worker's contract. Add it, or join two contracts with and().");
    }

    private void requireOneHandler(Topology topology, Source<?> source, boolean consumed, OptionProblems found) {
        String label = label(topology, source);
        List<Entry> own = entriesOf(source);
        boolean rpc = topology.rpcs().stream().anyMatch(each -> each.requests().equals(source));
        found.require(
                !own.isEmpty(),
                label,
                consumed
                        ? "has no handler, but shares " + source.queue()
                                + " with a source that has. Handle all of them or none."
                        : "has no handler. Call " + (rpc ? "serve()" : "handle()")
                                + " for it, or partial() if another worker does.");
        found.require(own.size() < 2, label, "has " + own.size() + " handlers. Keep one, or give each its own queue.");
        found.require(
                own.stream().allMatch(entry -> entry.replies == rpc),
                label,
                rpc
                        ? "is an RPC, and its callers await a reply. Use serve()."
                        : "is not an RPC of the worker's contract. Add the RPC itself to the contract.");
    }

    private Optional<QueuePlan> planQueue(Topology topology, List<Source<?>> sources, OptionProblems found) {
        QueueOptions options = new QueueOptions(sources.get(0).queue(), found);
        List<HandlerPipeline> pipelines = new ArrayList<>();
        for (Source<?> source : sources) {
            for (Entry entry : entriesOf(source)) {
                options.add(label(topology, source), optionsOf(entry));
                pipelines.add(pipeline(topology, source, entry));
            }
        }
        return options.plan(topology, pipelines, defaults);
    }

    private HandlerPipeline pipeline(Topology topology, Source<?> source, Entry entry) {
        GivenOptions options = optionsOf(entry).over(defaults);
        return new HandlerPipeline(
                source,
                topology.schemaOf(source),
                wrappings.stream()
                        .filter(wrapping -> wrapping.source == null || wrapping.source.equals(entry.source))
                        .map(Wrapping::middleware)
                        .toList(),
                entry.last.apply(topology),
                entry.replies,
                List.copyOf(retryOn),
                source.queue().partitions().isEmpty() ? options.orderedBy : PartitionKeys.of(topology, source),
                options.handlerTimeout,
                ValueAccess.INSTANCE);
    }

    private GivenOptions optionsOf(Entry entry) {
        GivenOptions overrides = overridesByQueue.get(entry.source.queue().name());
        return overrides == null ? entry.options : overrides.over(entry.options);
    }

    private List<Entry> entriesOf(Source<?> source) {
        return entries.stream().filter(entry -> entry.source.equals(source)).toList();
    }

    private static String label(Topology topology, Source<?> source) {
        return topology.fieldName(source).orElseGet(source::toString);
    }
}
