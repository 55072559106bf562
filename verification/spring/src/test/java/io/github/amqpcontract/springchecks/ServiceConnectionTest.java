package io.github.amqpcontract.springchecks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.TestBroker;
import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.testcontainers.service.connection.ServiceConnection;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.DefaultResourceLoader;
import org.testcontainers.rabbitmq.RabbitMQContainer;

/** There may be no Docker here, so the container only says where a broker is. The rest is Spring Boot's own code. */
class ServiceConnectionTest {
    private static final Command<String> PING =
            Command.of(Queue.classic("service-connection").dropPoison(), Schema.text());

    static class Containers {
        @Bean
        Contract contract() {
            return Contract.of(PING);
        }

        @Bean
        @ServiceConnection
        RabbitMQContainer rabbit(@Value("${broker}") URI broker) {
            String[] login = broker.getUserInfo().split(":", 2);
            return new RabbitMQContainer("rabbitmq") {
                @Override
                public void start() {}

                @Override
                public boolean isRunning() {
                    return true;
                }

                @Override
                public String getAmqpUrl() {
                    return "amqp://" + broker.getHost() + ":" + broker.getPort();
                }

                @Override
                public String getAdminUsername() {
                    return login[0];
                }

                @Override
                public String getAdminPassword() {
                    return login[1];
                }
            };
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theContainerWinsOverTheProperties(boolean withSpringAmqp) {
        ClassLoader all = getClass().getClassLoader();
        try (TestBroker unwanted = TestBroker.open();
                TestBroker container = TestBroker.open();
                var application = SpringApplications.on(unwanted, Containers.class)
                        .resourceLoader(new DefaultResourceLoader(
                                withSpringAmqp ? all : new FilteredClassLoader("org.springframework.amqp")))
                        .properties(SpringApplications.NO_DATABASE, "broker=" + container.uri())
                        .run()) {
            assertThat(application.getBean(Client.class).publish(PING, "ping").isOk())
                    .isTrue();
            assertThat(container.connections()).isPositive();
            assertThat(unwanted.connections()).isZero();
        }
    }
}
