package io.github.amqpcontract.spring;

import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** What {@code @ConditionalOnEnabledHealthIndicator} does, whose package differs between Spring Boot 3 and 4. */
final class OnHealthEnabled implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        Environment settings = context.getEnvironment();
        return settings.getProperty(
                "management.health.amqpcontract.enabled",
                Boolean.class,
                settings.getProperty("management.health.defaults.enabled", Boolean.class, true));
    }
}
