package io.github.amqpcontract.tools;

import static io.github.amqpcontract.tools.MermaidText.label;

import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.document.ReplacedEntry;
import io.github.amqpcontract.tools.fleet.DeployedService;
import io.github.amqpcontract.tools.topology.BindingEntry;
import java.util.List;

/** Writes the deployed services as Mermaid: what each publishes to, and the queues from which each reads. Used once. */
final class FleetFlowchart {
    private final MermaidText chart = new MermaidText();

    String draw(List<DeployedService> services) {
        services.forEach(service -> chart.add(id(service) + "[" + label(service.name()) + "]"));
        for (DeployedService service : services) {
            for (DeployedService.Writer writer : service.writers()) {
                RouteEntry route = writer.route();
                String type = service.document().message(route.message()).typeName();
                if (route.exchange().isEmpty()) {
                    chart.edge(id(service), route.isRpc() ? "<-->" : "-->", type, queue(route.pattern()));
                } else {
                    chart.edge(id(service), "-->", (type + " " + route.pattern()).strip(), exchange(route.exchange()));
                }
            }
            for (DeployedService.Reader reader : service.readers()) {
                for (BindingEntry binding : reader.bindings()) {
                    String to = binding.toQueue() ? queue(binding.destination()) : exchange(binding.destination());
                    chart.edge(exchange(binding.exchange()), "-->", binding.key(), to);
                }
                chart.edge(queue(reader.queue()), "-->", "", id(service));
                ReplacedEntry old = service.document().replaces().get(reader.queue());
                if (old != null) {
                    chart.edge(queue(old.name()), "-.->", "replaced by", queue(reader.queue()));
                }
            }
        }
        return chart.flowchart();
    }

    private String id(DeployedService service) {
        return chart.id("service", service.name());
    }

    private String queue(String name) {
        String id = chart.id("queue", name);
        chart.add(id + "[(" + label(name) + ")]");
        return id;
    }

    private String exchange(String name) {
        String id = chart.id("exchange", name);
        chart.add(id + "{{" + label(name) + "}}");
        return id;
    }
}
