package io.github.amqpcontract.spring;

import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Refuses a Spring Boot before 3.5, which lacks one of our conditions and would silently take it to be met. */
final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final String SINCE_3_5 =
            "org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        if (!ClassUtils.isPresent(SINCE_3_5, context.getClassLoader())) {
            throw new StartupFailure(
                    "The amqp-contract starter needs Spring Boot 3.5 or later, and this is "
                            + SpringBootVersion.getVersion() + ".",
                    "Upgrade Spring Boot, or depend on contract-worker and build the client and the worker yourself.");
        }
    }
}
