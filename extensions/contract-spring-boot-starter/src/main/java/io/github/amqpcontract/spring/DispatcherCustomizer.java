package io.github.amqpcontract.spring;

import io.github.amqpcontract.jdbc.OutboxDispatcher;

/** A bean that adjusts the outbox dispatcher's builder. Customizers run in {@code @Order}. */
@FunctionalInterface
public interface DispatcherCustomizer {
    void customize(OutboxDispatcher.Builder builder);
}
