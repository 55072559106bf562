package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Gives the {@link HealthReport} to the Actuator of Spring Boot 3. */
@ConditionalOnClass(HealthIndicator.class)
final class Boot3HealthConfiguration {
    @Bean
    @ConditionalOnBean(Contract.class)
    @Conditional(OnHealthEnabled.class)
    @ConditionalOnMissingBean(name = "amqpContractHealthIndicator")
    HealthIndicator amqpContractHealthIndicator(BeanFactory beans) {
        return () -> {
            HealthReport report = HealthReport.of(beans);
            return Health.status(report.status()).withDetails(report.details()).build();
        };
    }
}
