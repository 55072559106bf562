package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.TopologyMode;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The starter's own settings.
 *
 * @param connectionName What the broker's management pages call the connections. Defaults to spring.application.name.
 * @param connectTimeout How long start-up keeps trying to reach the broker.
 * @param publishTimeout How long a publish may take.
 * @param topology Whether to declare the contract's exchanges and queues, declare only the exchanges that the
 *     client publishes to, verify that they exist, or do nothing.
 */
@ConfigurationProperties("amqp-contract")
record ContractProperties(
        @Nullable String connectionName,
        @DefaultValue("30s") Duration connectTimeout,
        @DefaultValue("30s") Duration publishTimeout,
        @DefaultValue("declare") Topology topology,
        @DefaultValue Client client,
        @DefaultValue Worker worker,
        @DefaultValue Outbox outbox) {

    enum Topology {
        DECLARE,
        DECLARE_EXCHANGES,
        VERIFY,
        NONE;

        TopologyMode mode() {
            return switch (this) {
                case DECLARE -> TopologyMode.DECLARE;
                case DECLARE_EXCHANGES -> TopologyMode.DECLARE_EXCHANGES;
                case VERIFY -> TopologyMode.VERIFY;
                case NONE -> TopologyMode.NONE;
            };
        }
    }

    /**
     * The client's settings.
     *
     * @param enabled Whether to provide a Client bean. A service that only consumes needs none.
     */
    record Client(@DefaultValue("true") boolean enabled) {}

    /**
     * The worker's settings.
     *
     * @param enabled Whether to run the worker. By default it runs if there is a ContractHandler bean.
     * @param partial Whether the contract may have queues that this application does not consume.
     * @param drainTimeout How long shutdown waits for the messages that the worker holds.
     * @param queues Settings for single queues, by name, which win over those in code. Write a name with dots or
     *     underscores in brackets.
     */
    record Worker(
            @Nullable Boolean enabled,
            @DefaultValue("false") boolean partial,
            @DefaultValue("30s") Duration drainTimeout,
            @DefaultValue Map<String, QueueProperties> queues) {}

    /**
     * The outbox's settings.
     *
     * @param migrate Whether to create or upgrade contract-jdbc's tables at start-up.
     * @param dispatch Whether this application publishes the outbox's rows.
     */
    record Outbox(
            @DefaultValue("false") boolean migrate,
            @DefaultValue("true") boolean dispatch) {}
}
