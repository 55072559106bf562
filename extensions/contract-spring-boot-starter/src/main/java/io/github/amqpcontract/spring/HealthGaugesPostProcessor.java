package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.micrometer.ContractMetrics;
import io.github.amqpcontract.worker.Worker;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Reports the state of each client, worker and dispatcher once its bean is made. Injecting the client instead would look
 * like an application that publishes, and would connect a lazy one early.
 */
final class HealthGaugesPostProcessor implements BeanPostProcessor {
    private final ObjectProvider<ContractMetrics> metrics;

    HealthGaugesPostProcessor(ObjectProvider<ContractMetrics> metrics) {
        this.metrics = metrics;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Client client) {
            metrics.getObject().observe(client);
        } else if (bean instanceof Worker worker) {
            metrics.getObject().observe(worker);
        } else if (bean instanceof DispatcherHealth dispatcher) {
            metrics.getObject().observeDispatcher(dispatcher::health);
        }
        return bean;
    }
}
