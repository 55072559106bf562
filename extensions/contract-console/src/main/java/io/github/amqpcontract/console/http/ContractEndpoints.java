package io.github.amqpcontract.console.http;

import io.github.amqpcontract.Route;
import io.github.amqpcontract.console.look.BackgroundLook;
import io.github.amqpcontract.console.look.Look;
import io.github.amqpcontract.console.map.ContractGraph;
import io.github.amqpcontract.console.map.DriftRow;
import io.github.amqpcontract.console.map.GraphNode;
import io.github.amqpcontract.console.map.QueueMonitor;
import io.github.amqpcontract.console.map.ServicesView;
import io.github.amqpcontract.console.message.MessageCatalogue;
import io.github.amqpcontract.console.message.TestMessageSender;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the map and the catalogue ask for. */
public final class ContractEndpoints {
    record ContractView(
            String name,
            boolean readOnly,
            boolean hasDatabase,
            boolean hasServices,
            List<GraphNode> nodes,
            List<ContractGraph.GraphEdge> edges,
            List<List<ContractGraph.Link>> flows,
            List<MessageCatalogue.CatalogueEntry> messages) {}

    record StateView(
            QueueMonitor.BrokerView broker, @Nullable Look<List<DriftRow>> drift) {}

    private final String name;
    private final ContractGraph graph;
    private final MessageCatalogue messages;
    private final QueueMonitor monitor;
    private final @Nullable BackgroundLook<List<DriftRow>> drift;

    public ContractEndpoints(
            String name,
            ContractGraph graph,
            MessageCatalogue messages,
            QueueMonitor monitor,
            @Nullable BackgroundLook<List<DriftRow>> drift) {
        this.name = name;
        this.graph = graph;
        this.messages = messages;
        this.monitor = monitor;
        this.drift = drift;
    }

    public void addTo(ApiRoutes routes, TestMessageSender sender) {
        routes.get(
                "contract",
                request -> new ContractView(
                        name,
                        routes.isReadOnly(),
                        routes.serves("outbox"),
                        routes.serves("services"),
                        graph.nodes(),
                        graph.edges(),
                        graph.flows(),
                        messages.entries()));
        routes.get("state", request -> new StateView(monitor.view(), drift == null ? null : drift.ask()));
        routes.get("message", request -> messages.describe(route(request)));
        routes.post("message/check", request -> TestMessageSender.check(route(request), request.draft()));
        routes.change("message/send", request -> {
            Route<?> route = route(request);
            return messages.rpcOf(route).isPresent()
                    ? sender.call(messages.rpcOf(route).get(), request.draft(), request.caller())
                    : sender.publish(route, request.draft(), request.caller());
        });
    }

    public static void addServices(ApiRoutes routes, BackgroundLook<ServicesView> services) {
        routes.get("services", request -> services.ask());
    }

    private Route<?> route(ApiRequest request) {
        return messages.route(request.text("id"))
                .orElseThrow(() -> new RequestRefusal(404, "The contract has no such message."));
    }
}
