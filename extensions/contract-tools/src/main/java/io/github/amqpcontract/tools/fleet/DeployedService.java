package io.github.amqpcontract.tools.fleet;

import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.tools.diff.KeyPart;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.Manifest.RouteEntry;
import io.github.amqpcontract.tools.document.ServiceEntry;
import io.github.amqpcontract.tools.topology.BindingEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One release of a service, as its document records it. */
public final class DeployedService {

    /** A route as the service's own contract has it, and one queue from which the service takes its messages. */
    public record Reader(DeployedService service, RouteEntry route, String queue, List<BindingEntry> bindings) {}

    /** A route that the service publishes, with the shapes of all the keys that it can have. */
    public record Writer(DeployedService service, RouteEntry route, List<List<String>> keys) {}

    /** Beyond this, a placeholder counts as any word rather than as each value of its enum. */
    private static final int MAX_KEYS = 256;

    private final String name;
    private final ExportedDocument document;
    private final List<Writer> writers = new ArrayList<>();
    private final List<Reader> readers = new ArrayList<>();

    public DeployedService(ExportedDocument document, ServiceEntry entry) {
        this.name = entry.name();
        this.document = document;
        for (RouteEntry route : document.manifest().routes()) {
            if (entry.publishes().contains(route.id())) {
                writers.add(new Writer(this, route, keys(route)));
            }
            route.receivers().stream()
                    .filter(receiver ->
                            entry.handles().contains(new ServiceEntry.Handled(route.id(), receiver.queue())))
                    .forEach(receiver -> readers.add(new Reader(this, route, receiver.queue(), receiver.bindings())));
        }
    }

    private List<List<String>> keys(RouteEntry route) {
        Iterator<KeyPart> parts = KeyPart.of(document, route).iterator();
        List<List<String>> keys = List.of(List.of());
        for (String word : Topics.words(route.pattern())) {
            boolean placeholder = word.equals("*") && !route.exchange().isEmpty();
            Set<String> values = placeholder && parts.hasNext() ? parts.next().words() : Set.of();
            Set<String> choices = values.isEmpty() || values.size() * keys.size() > MAX_KEYS
                    ? Set.of(placeholder ? Topics.ANY : word)
                    : values;
            keys = keys.stream()
                    .flatMap(start -> choices.stream()
                            .map(next -> Stream.concat(start.stream(), Stream.of(next))
                                    .toList()))
                    .toList();
        }
        return keys;
    }

    public String name() {
        return name;
    }

    public ExportedDocument document() {
        return document;
    }

    public List<Writer> writers() {
        return writers;
    }

    public List<Reader> readers() {
        return readers;
    }
}
