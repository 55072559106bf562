package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.client.Health;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Reads, at each collection, how many publishes await their confirm. It lets go of whatever has closed. */
public final class UnconfirmedGauge {
    private record ObservedService(String role, Supplier<Health> health) {}

    private final Map<AutoCloseable, ObservedService> services = new ConcurrentHashMap<>();
    private final Set<String> roles = ConcurrentHashMap.newKeySet();

    public UnconfirmedGauge(Meter meter) {
        meter.upDownCounterBuilder("amqp_contract.unconfirmed.messages")
                .setUnit("{message}")
                .setDescription("Publishes that the broker has yet to confirm.")
                .buildWithCallback(this::measure);
    }

    public void add(AutoCloseable service, String role, Supplier<Health> health) {
        forgetClosed();
        services.put(service, new ObservedService(role, health));
        roles.add(role);
    }

    private void measure(ObservableLongMeasurement measurement) {
        forgetClosed();
        for (String role : roles) {
            long total = services.values().stream()
                    .filter(service -> service.role.equals(role))
                    .mapToLong(service -> service.health.get().unconfirmed())
                    .sum();
            measurement.record(
                    total,
                    SemanticConventions.rabbitMq()
                            .put(SemanticConventions.ROLE, role)
                            .build());
        }
    }

    private void forgetClosed() {
        services.values().removeIf(service -> service.health.get().state() == Health.State.CLOSED);
    }
}
