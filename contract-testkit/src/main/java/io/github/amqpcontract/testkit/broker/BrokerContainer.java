package io.github.amqpcontract.testkit.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.RabbitMQContainer;
import org.testcontainers.utility.DockerImageName;

/** RabbitMQ in a container, which Testcontainers removes when the JVM ends. */
final class BrokerContainer {
    private BrokerContainer() {}

    static boolean isAvailable() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    static Broker start(String image) {
        var container = new RabbitMQContainer(DockerImageName.parse(image).asCompatibleSubstituteFor("rabbitmq"));
        container.start();
        var endpoint = new BrokerEndpoint(
                container.getHost(),
                container.getAmqpPort(),
                container.getAdminUsername(),
                container.getAdminPassword());
        return new ManagedBroker(endpoint, container.getHttpUrl(), expressions -> eval(container, expressions));
    }

    private static String eval(RabbitMQContainer container, String expressions) {
        try {
            var result = container.execInContainer("rabbitmqctl", "--quiet", "eval", expressions + ".");
            if (result.getExitCode() != 0) {
                throw new IllegalStateException("RabbitMQ raised " + result.getStderr());
            }
            return result.getStdout().strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for RabbitMQ.", e);
        }
    }
}
