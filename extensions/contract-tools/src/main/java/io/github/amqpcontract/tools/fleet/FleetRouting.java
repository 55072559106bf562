package io.github.amqpcontract.tools.fleet;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.Router.Arrival;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.fleet.DeployedService.Reader;
import io.github.amqpcontract.tools.fleet.DeployedService.Writer;
import io.github.amqpcontract.tools.topology.BindingEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows each published message to the handlers that it reaches while some services run together. Thread-safe. */
public final class FleetRouting {

    /**
     * A writer's messages on a queue that a service consumes.
     *
     * @param reader empty if none of that service's sources takes them, so that it dead-letters them
     * @param certain false if it depends on their headers whether they get there, and the reader expects another key
     */
    public record Flow(
            Writer writer, DeployedService consumer, String queue, Optional<Reader> reader, boolean certain) {}

    private final List<DeployedService> services;
    private final Map<String, Exchange> exchanges = new HashMap<>();

    /** Until migrate has finished, a queue and the one that it replaces are one queue. It goes by the old name here. */
    private final Map<String, String> oldNames = new HashMap<>();

    private final Map<String, Map<DeployedService, List<Reader>>> readersByQueue = new HashMap<>();
    private final Router router;

    public FleetRouting(List<DeployedService> services) {
        this.services = services;
        for (DeployedService service : services) {
            service.document().replaces().forEach((queue, old) -> oldNames.put(queue, old.name()));
            service.document()
                    .manifest()
                    .exchanges()
                    .forEach(entry -> exchanges.computeIfAbsent(entry.name(), unused -> entry.toExchange()));
        }
        services.stream()
                .flatMap(service -> service.readers().stream())
                .forEach(reader -> readersByQueue
                        .computeIfAbsent(oneName(reader.queue()), unused -> new LinkedHashMap<>())
                        .computeIfAbsent(reader.service(), unused -> new ArrayList<>())
                        .add(reader));
        this.router = router(services);
    }

    private Router router(List<DeployedService> declarers) {
        List<Binding> bindings = declarers.stream()
                .flatMap(service -> Stream.concat(
                        service.document().manifest().bindings().stream(),
                        service.readers().stream().flatMap(reader -> reader.bindings().stream())))
                .distinct()
                .map(entry -> entry.toBinding(this::exchange, this::queue))
                .toList();
        return new Router(List.copyOf(exchanges.values()), List.of(), bindings, List.of());
    }

    /** The one name of a queue and of the queue that it replaces. */
    String oneName(String queue) {
        return oldNames.getOrDefault(queue, queue);
    }

    private Queue queue(String name) {
        return Queue.quorum(oneName(name));
    }

    private Exchange exchange(String name) {
        return exchanges.getOrDefault(name, Exchange.topic(name));
    }

    public List<Flow> all() {
        return services.stream()
                .flatMap(service -> service.writers().stream())
                .flatMap(writer -> of(writer).stream())
                .toList();
    }

    public List<Flow> of(Writer writer) {
        Set<Flow> flows = new LinkedHashSet<>();
        for (Arrival arrival : arrivals(router, writer)) {
            readersByQueue.getOrDefault(arrival.queue().name(), Map.of()).forEach((consumer, readers) -> {
                List<Reader> takers = takers(writer, arrival, readers);
                // Each worker binds its own per-instance queue, so no other release can bring anything there.
                if (takers.isEmpty()
                        && !consumer.document()
                                .flow()
                                .isPerInstance(readers.get(0).queue())) {
                    flows.add(
                            new Flow(writer, consumer, readers.get(0).queue(), Optional.empty(), !arrival.filtered()));
                }
                for (Reader reader : takers) {
                    boolean certain = !arrival.filtered()
                            || reader.route().pattern().equals(writer.route().pattern());
                    flows.add(new Flow(writer, consumer, reader.queue(), Optional.of(reader), certain));
                }
            });
        }
        return List.copyOf(flows);
    }

    private List<Arrival> arrivals(Router through, Writer writer) {
        RouteEntry route = writer.route();
        return route.exchange().isEmpty()
                ? List.of(new Arrival(queue(route.pattern()), List.of(), false))
                : writer.keys().stream()
                        .flatMap(key -> through.arrivals(exchange(route.exchange()), key).stream())
                        .toList();
    }

    /** Those of one service's readers on a queue that get a message, as its worker would decide. */
    private List<Reader> takers(Writer writer, Arrival arrival, List<Reader> readers) {
        String entrance = writer.route().exchange();
        List<Reader> takers = readers.stream()
                .filter(reader -> entrance.isEmpty()
                        ? reader.bindings().isEmpty()
                        : reader.bindings().stream()
                                .anyMatch(binding -> binding.exchange().equals(entrance) && passes(binding, arrival)))
                .toList();
        if (takers.isEmpty() && isExpected(writer, arrival, readers.get(0))) {
            boolean oneSource =
                    readers.stream().map(Reader::bindings).distinct().count() == 1;
            takers = readers.stream()
                    .filter(reader ->
                            oneSource || reader.bindings().stream().anyMatch(binding -> passes(binding, arrival)))
                    .toList();
        }
        // A subscription of a sealed type is listed under each of its events, and reads a message as the one whose key
        // it has.
        List<Reader> all = takers;
        return all.stream()
                .filter(reader -> all.stream()
                                        .filter(other -> other.bindings().equals(reader.bindings()))
                                        .count()
                                == 1
                        || !Topics.narrow(
                                        arrival.shape(),
                                        Topics.words(reader.route().pattern()))
                                .isEmpty())
                .toList();
    }

    private boolean passes(BindingEntry binding, Arrival arrival) {
        return !Router.through(binding.toBinding(this::exchange, this::queue), arrival.shape())
                .isEmpty();
    }

    /** Whether the reader's own contract explains the message: by a bridge, an alternate exchange or an existing queue. */
    private boolean isExpected(Writer writer, Arrival arrival, Reader reader) {
        return reader.service().document().neighbours().isExisting("queue", reader.queue())
                || (!writer.route().exchange().isEmpty()
                        && arrivals(router(List.of(reader.service())), writer).contains(arrival));
    }
}
