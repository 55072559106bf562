package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Client;

/** A bean that adjusts the client's builder. Customizers run in {@code @Order}, and override the properties. */
@FunctionalInterface
public interface ClientCustomizer {
    void customize(Client.Builder builder);
}
