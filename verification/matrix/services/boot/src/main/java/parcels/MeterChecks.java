package parcels;

import static parcels.Expectations.await;
import static parcels.Expectations.expect;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Checks, after the scenario, that the starter has given Actuator's registries our meters and observations. */
@Component
class MeterChecks implements ObservationHandler<Observation.Context> {
    private static final String OURS = "amqp.contract.";

    private final ObjectProvider<MeterRegistry> registries;
    private final Set<String> observed = ConcurrentHashMap.newKeySet();

    MeterChecks(ObjectProvider<MeterRegistry> registries) {
        this.registries = registries;
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context.getName().startsWith(OURS);
    }

    @Override
    public void onStop(Observation.Context context) {
        observed.add(context.getContextualName());
    }

    void run() throws InterruptedException {
        // Ten parcels are rejected, and the others are the committed, the accepted, the retried and the held one.
        expect("The confirmed publishes", 14.0, count("publishes", "route", "Parcels.POSTED", "outcome", "confirmed"));
        expect("The invalid publishes", 1.0, count("publishes", "outcome", "invalid"));
        expect("The calls", 2.0, count("calls", "rpc", "Parcels.POSTAGE"));
        expect("The handled parcels", 4.0, count("deliveries", "queue", "parcels", "outcome", "handled"));
        expect("The retries", 1.0, count("deliveries", "outcome", "retried"));
        expect("The dead letters", 10.0, count("deliveries", "outcome", "dead_lettered", "failure", "rejected"));
        expect("The running clients", 1.0, gauge("state", "role", "client", "state", "running"));
        expect("The closed workers", 1.0, gauge("state", "role", "worker", "state", "closed"));
        expect("The running dispatchers", 1.0, gauge("state", "role", "dispatcher", "state", "running"));
        await("a reading of the outbox", () -> gauge("outbox.parked") == 0);
        expect(
                "The meters",
                "[call.duration, calls, deliveries, delivery.age, handler.duration, handlers.abandoned, handlers.active,"
                        + " outbox.oldest.age, outbox.parked, outbox.pending, outbox.reading.age, publish.duration,"
                        + " publishes, state, unconfirmed]",
                meterNames().toString());
        expect(
                "The observations",
                Set.of(
                        "add to outbox",
                        "publish Parcels.POSTED",
                        "call Parcels.POSTAGE",
                        "process Parcels.SORT",
                        "process Parcels.POSTAGE",
                        "settle parcels"),
                observed);
    }

    /** Without the gauges that the simple registry makes of a timer's buckets. */
    private Set<String> meterNames() {
        return registries.getObject().getMeters().stream()
                .map(Meter::getId)
                .filter(id -> id.getName().startsWith(OURS) && id.syntheticAssociation() == null)
                .map(id -> id.getName().substring(OURS.length()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private double count(String name, String... tags) {
        return registries.getObject().get(OURS + name).tags(tags).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }

    private double gauge(String name, String... tags) {
        return registries.getObject().get(OURS + name).tags(tags).gauge().value();
    }
}
