package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.micrometer.ContractMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * The meters' beans. Public only so that an application can exclude it, or a test slice import it.
 *
 * <p>None of them injects the registry, whose own customizers may need the client. Actuator binds them to it once all
 * singletons exist.
 */
@AutoConfiguration(
        after = {AmqpContractAutoConfiguration.class, OutboxAutoConfiguration.class, WorkflowAutoConfiguration.class},
        afterName = {
            "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration",
            // In Spring Boot 3.
            "org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration"
        })
@ConditionalOnClass({MeterRegistry.class, ContractMetrics.class})
@ConditionalOnBean({MeterRegistry.class, Contract.class})
@Import({OutboxMetricsConfiguration.class, WorkflowMetricsConfiguration.class})
public final class ContractMetricsAutoConfiguration {
    /** Just inside the tracing, so that a measurement can take its span as an exemplar. */
    private static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 1;

    ContractMetricsAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    ContractMetrics amqpContractMetrics(ObjectProvider<Contract> contracts) {
        return ContractMetrics.of(ContractBeans.inUse(contracts));
    }

    @Bean
    @Order(ORDER)
    BuilderInstrumentation amqpContractMetering(ContractMetrics metrics) {
        return new BuilderInstrumentation(metrics::instrument, metrics::instrument);
    }

    @Bean
    static HealthGaugesPostProcessor amqpContractHealthGauges(ObjectProvider<ContractMetrics> metrics) {
        return new HealthGaugesPostProcessor(metrics);
    }

    /** Actuator makes timers of every observation, and those of ours would count each message a second time. */
    @Bean
    static MeterFilter amqpContractObservationTimersFilter() {
        return MeterFilter.denyNameStartsWith("amqp.contract.observation.");
    }
}
