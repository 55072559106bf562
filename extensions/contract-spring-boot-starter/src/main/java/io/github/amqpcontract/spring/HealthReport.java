package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.worker.Worker;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;

/**
 * The states of the client, the worker, dispatchers and workflows, in Actuator's words but without its types, which Spring Boot 4
 * moved. It asks the broker nothing, so it answers at once in an outage.
 */
record HealthReport(String status, Map<String, Object> details) {
    private static final String UP = "UP";
    private static final String OUT_OF_SERVICE = "OUT_OF_SERVICE";
    private static final String DOWN = "DOWN";

    static HealthReport of(BeanFactory beans) {
        Map<String, Health> parts = new LinkedHashMap<>();
        beans.getBeanProvider(Client.class).ifUnique(it -> parts.put("client", it.health()));
        beans.getBeanProvider(Worker.class).ifUnique(it -> parts.put("worker", it.health()));
        beans.getBeanProvider(DispatcherHealth.class).ifUnique(it -> parts.put("dispatcher", it.health()));
        beans.getBeanProvider(HealthParts.class).forEach(it -> it.report(parts::put));

        Map<String, Object> details = new LinkedHashMap<>();
        parts.forEach((name, part) -> details.put(name, details(part)));
        return new HealthReport(
                worst(parts.values().stream().map(HealthReport::status).toList()), details);
    }

    private static String worst(List<String> statuses) {
        return List.of(DOWN, OUT_OF_SERVICE).stream()
                .filter(statuses::contains)
                .findFirst()
                .orElse(UP);
    }

    private static String status(Health part) {
        if (part.canWork()) {
            return UP;
        }
        State state = part.state();
        return state == State.DRAINING || state == State.CLOSED ? OUT_OF_SERVICE : DOWN;
    }

    private static Map<String, Object> details(Health part) {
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
