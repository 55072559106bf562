package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.micrometer.ContractTracing;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** The observations' beans. Public only so that an application can exclude it, or a test slice import it. */
@AutoConfiguration(
        after = AmqpContractAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration",
            "org.springframework.boot.actuate.autoconfigure.observation.ObservationAutoConfiguration" // in Boot 3
        })
@ConditionalOnClass({ObservationRegistry.class, ContractTracing.class})
@ConditionalOnBean({ObservationRegistry.class, Contract.class})
public final class ContractTracingAutoConfiguration {
    ContractTracingAutoConfiguration() {}

    @Bean
    LateObservationRegistry amqpContractObservationRegistry(ObjectProvider<ObservationRegistry> registries) {
        return new LateObservationRegistry(registries);
    }

    @Bean
    @ConditionalOnMissingBean
    ContractTracing amqpContractTracing(ObjectProvider<Contract> contracts, LateObservationRegistry registry) {
        return ContractTracing.deferred(ContractBeans.inUse(contracts), registry::get);
    }

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    BuilderInstrumentation amqpContractObserving(ContractTracing tracing) {
        return new BuilderInstrumentation(tracing::instrument, tracing::instrument);
    }

    @Bean
    OutboxTraceHeaders amqpContractOutboxTraceHeaders(ContractTracing tracing) {
        return new OutboxTraceHeaders(tracing.outboxHeaders());
    }
}
