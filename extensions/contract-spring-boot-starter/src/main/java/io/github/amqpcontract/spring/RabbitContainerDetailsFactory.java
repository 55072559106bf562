package io.github.amqpcontract.spring;

import java.net.URI;
import java.util.List;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.testcontainers.service.connection.ContainerConnectionDetailsFactory;
import org.springframework.boot.testcontainers.service.connection.ContainerConnectionSource;
import org.testcontainers.rabbitmq.RabbitMQContainer;

/**
 * Serves {@code @ServiceConnection} on a {@code RabbitMQContainer}. From Spring Boot 4 on, its own factory comes only with
 * Spring AMQP. Spring Boot skips this one where Testcontainers 2 is missing.
 */
final class RabbitContainerDetailsFactory
        extends ContainerConnectionDetailsFactory<RabbitMQContainer, BootConnectionDetails.Provided> {
    @Override
    protected BootConnectionDetails.Provided getContainerConnectionDetails(
            ContainerConnectionSource<RabbitMQContainer> source) {
        return new ContainerDetails(source);
    }

    private static final class ContainerDetails extends ContainerConnectionDetails<RabbitMQContainer>
            implements BootConnectionDetails.Provided {
        ContainerDetails(ContainerConnectionSource<RabbitMQContainer> source) {
            super(source);
        }

        @Override
        public BootConnectionDetails details() {
            RabbitMQContainer container = getContainer();
            SslBundle bundle = getSslBundle();
            URI uri = URI.create(bundle == null ? container.getAmqpUrl() : container.getAmqpsUrl());
            return new BootConnectionDetails(
                    List.of(BootConnectionDetails.address(uri.getHost(), uri.getPort())),
                    container.getAdminUsername(),
                    container.getAdminPassword(),
                    null,
                    bundle);
        }
    }
}
