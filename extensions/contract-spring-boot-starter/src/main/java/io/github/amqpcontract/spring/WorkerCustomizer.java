package io.github.amqpcontract.spring;

import io.github.amqpcontract.worker.Worker;

/**
 * A bean that adjusts the worker's builder. Customizers run in {@code @Order}, after the handlers and middleware are
 * added, and override the properties. They run again if the application context is stopped and started.
 */
@FunctionalInterface
public interface WorkerCustomizer {
    void customize(Worker.Builder builder);
}
