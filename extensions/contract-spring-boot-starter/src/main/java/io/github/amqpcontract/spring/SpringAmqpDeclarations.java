package io.github.amqpcontract.spring;

import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.context.ApplicationContext;

/** Has Spring AMQP declare the application's {@code Queue} and {@code Exchange} beans now. Needs spring-rabbit. */
final class SpringAmqpDeclarations {
    private SpringAmqpDeclarations() {}

    static void declare(ApplicationContext context) {
        for (AmqpAdmin admin : context.getBeanProvider(AmqpAdmin.class)) {
            try {
                if (admin instanceof RabbitAdmin rabbit && rabbit.isAutoStartup()) {
                    rabbit.initialize();
                }
            } catch (AmqpException failure) {
                // Our own start waits for a broker that is away, and names whatever is still missing then.
                LoggerFactory.getLogger(AmqpContractAutoConfiguration.class)
                        .warn("Spring AMQP could not declare its beans: {}", failure.toString());
            }
        }
    }
}
