package io.github.amqpcontract.micrometer.meters;

import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Sums the health of each role's services when a gauge is read. The monitor guards {@code roles}. */
public final class HealthGauges {
    /** What a service is. */
    public enum Role {
        CLIENT,
        WORKER,
        DISPATCHER
    }

    private static final List<State> STATES = List.of(
            State.RUNNING, State.DEGRADED, State.BLOCKED, State.RECOVERING, State.PAUSED, State.DRAINING, State.CLOSED);

    private record ObservedService(Object identity, Supplier<Health> health) {
        /** One that cannot tell, such as a test double, is in no state. */
        int read(ToIntFunction<Health> figure) {
            try {
                return figure.applyAsInt(health.get());
            } catch (RuntimeException cannotTell) {
                return 0;
            }
        }
    }

    private final BoundRegistries registries;
    private final Map<Role, List<ObservedService>> roles = new EnumMap<>(Role.class);

    public HealthGauges(BoundRegistries registries) {
        this.registries = registries;
    }

    /** A closed service is reported until another of its role comes. */
    public synchronized void add(Role role, Object identity, Supplier<Health> health) {
        List<ObservedService> services = roles.computeIfAbsent(role, first -> {
            List<ObservedService> none = new CopyOnWriteArrayList<>();
            registries.always(registry -> register(registry, role, none));
            return none;
        });
        services.removeIf(earlier -> earlier.identity.equals(identity) || earlier.read(isIn(State.CLOSED)) == 1);
        services.add(new ObservedService(identity, health));
    }

    private static void register(MeterRegistry registry, Role role, List<ObservedService> services) {
        String name = role.name().toLowerCase(Locale.ROOT);
        for (State state : STATES) {
            sum("amqp.contract.state", services, isIn(state))
                    .description("Clients, workers or dispatchers that are in this state")
                    .tags("role", name, "state", state.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        if (role != Role.DISPATCHER) {
            sum("amqp.contract.unconfirmed", services, Health::unconfirmed)
                    .description("Publishes that the broker has yet to confirm")
                    .tag("role", name)
                    .register(registry);
        }
        if (role == Role.WORKER) {
            sum("amqp.contract.handlers.abandoned", services, Health::abandonedThreads)
                    .description("Handlers that outlasted their timeout and are still running")
                    .register(registry);
        }
    }

    private static Gauge.Builder<?> sum(String name, List<ObservedService> services, ToIntFunction<Health> figure) {
        return Gauge.builder(
                name,
                () -> services.stream()
                        .mapToInt(service -> service.read(figure))
                        .sum());
    }

    private static ToIntFunction<Health> isIn(State state) {
        return health -> health.state() == state ? 1 : 0;
    }
}
