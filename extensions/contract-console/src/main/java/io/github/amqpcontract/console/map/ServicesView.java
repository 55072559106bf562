package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.console.look.BackgroundLook;
import io.github.amqpcontract.console.message.RouteNames;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.tools.Fleet;
import io.github.amqpcontract.wire.Replacement;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The deployed services that stand behind the map.
 *
 * @param byNode who publishes each route, and who handles each queue
 * @param elsewhere for each route, the queues outside this contract that get its messages
 */
public record ServicesView(Map<String, List<String>> byNode, Map<String, List<OutsideQueue>> elsewhere) {
    record OutsideQueue(String queue, List<String> handlers) {}

    /** Reads the folder again and again, since each deploy changes it. */
    public static BackgroundLook<ServicesView> watch(Topology topology, Path folder) {
        return new BackgroundLook<>(
                Duration.ofSeconds(10), () -> Fleet.read(folder).map(fleet -> of(topology, fleet.services())));
    }

    private static ServicesView of(Topology topology, List<Fleet.Service> fleet) {
        RouteNames names = new RouteNames(topology);
        ServicesView view = new ServicesView(new HashMap<>(), new HashMap<>());
        for (Queue queue : topology.contractQueues()) {
            view.byNode.put(
                    GraphNode.queueId(queue.name()),
                    handlers(fleet, Replacement.namesOf(queue).toList()));
        }
        for (Route<?> route : topology.routes()) {
            view.byNode.put(
                    GraphNode.routeId(names.id(route)),
                    services(
                            fleet,
                            service -> publications(service, route).findAny().isPresent()));
            view.elsewhere.put(
                    names.id(route),
                    fleet.stream()
                            .flatMap(service -> publications(service, route))
                            .flatMap(publication -> publication.queues().stream())
                            .distinct()
                            .filter(queue -> topology.contractQueue(queue).isEmpty())
                            .map(queue -> new OutsideQueue(queue, handlers(fleet, List.of(queue))))
                            .toList());
        }
        return view;
    }

    /** Each service names a route in its own way, so only its address tells that it is the same. */
    private static Stream<Fleet.Publication> publications(Fleet.Service service, Route<?> route) {
        String pattern = Topics.show(Router.shape(route));
        return service.publishes().stream()
                .filter(each -> each.exchange().equals(route.exchange().name())
                        && each.pattern().equals(pattern));
    }

    private static List<String> handlers(List<Fleet.Service> fleet, List<String> queueNames) {
        return services(fleet, service -> service.handles().stream().anyMatch(queueNames::contains));
    }

    private static List<String> services(List<Fleet.Service> fleet, Predicate<Fleet.Service> which) {
        return fleet.stream().filter(which).map(Fleet.Service::name).distinct().toList();
    }
}
