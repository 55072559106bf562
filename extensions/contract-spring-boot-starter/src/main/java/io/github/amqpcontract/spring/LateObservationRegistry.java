package io.github.amqpcontract.spring;

import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Looks the registry up once all singletons exist, because its handlers and their exporters may need the client. */
final class LateObservationRegistry implements SmartInitializingSingleton {
    private final ObjectProvider<ObservationRegistry> beans;
    private volatile ObservationRegistry registry = ObservationRegistry.NOOP;

    LateObservationRegistry(ObjectProvider<ObservationRegistry> beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        beans.ifUnique(found -> registry = found);
    }

    ObservationRegistry get() {
        return registry;
    }
}
