package io.github.amqpcontract.spring;

import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.micrometer.OutboxMetrics;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;

/** The backlog's gauges, for an application that has an outbox. */
@ConditionalOnClass(Outbox.class)
final class OutboxMetricsConfiguration {
    @Bean
    @ConditionalOnSingleCandidate(Outbox.class)
    @ConditionalOnMissingBean
    OutboxMetrics amqpContractOutboxMetrics(Outbox outbox) {
        return OutboxMetrics.of(outbox);
    }
}
