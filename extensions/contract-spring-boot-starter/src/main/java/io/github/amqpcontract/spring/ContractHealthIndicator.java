package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.worker.Worker;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/** Reports the states of the client, the worker and the dispatcher. It asks the broker nothing, so it answers at once in an outage. */
final class ContractHealthIndicator implements HealthIndicator {
    private final ObjectProvider<Client> client;
    private final ObjectProvider<Worker> worker;
    private final ObjectProvider<DispatcherHealth> dispatcher;

    ContractHealthIndicator(
            ObjectProvider<Client> client, ObjectProvider<Worker> worker, ObjectProvider<DispatcherHealth> dispatcher) {
        this.client = client;
        this.worker = worker;
        this.dispatcher = dispatcher;
    }

    @Override
    public Health health() {
        Map<String, io.github.amqpcontract.client.Health> parts = new LinkedHashMap<>();
        client.ifUnique(it -> parts.put("client", it.health()));
        worker.ifUnique(it -> parts.put("worker", it.health()));
        dispatcher.ifUnique(it -> parts.put("dispatcher", it.health()));
        Health.Builder report = Health.status(
                worst(parts.values().stream().map(part -> status(part.state())).toList()));
        parts.forEach((name, part) -> report.withDetail(name, details(part)));
        return report.build();
    }

    private static Status worst(Collection<Status> statuses) {
        return List.of(Status.DOWN, Status.OUT_OF_SERVICE).stream()
                .filter(statuses::contains)
                .findFirst()
                .orElse(Status.UP);
    }

    private static Status status(State state) {
        if (state == State.RUNNING || state == State.PAUSED) {
            return Status.UP;
        }
        return state == State.DRAINING || state == State.CLOSED ? Status.OUT_OF_SERVICE : Status.DOWN;
    }

    private static Map<String, Object> details(io.github.amqpcontract.client.Health part) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", part.state().name());
        part.cause().ifPresent(cause -> details.put("cause", cause));
        details.put("unconfirmed", part.unconfirmed());
        if (part.abandonedThreads() > 0) {
            details.put("abandonedThreads", part.abandonedThreads());
        }
        return details;
    }
}
