package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Consumer;
import com.rabbitmq.client.ExceptionHandler;
import com.rabbitmq.client.TopologyRecoveryException;
import org.slf4j.LoggerFactory;

/** Logs what our listeners throw. amqp-client's default would also close their channel, and call that a clean shutdown. */
final class LoggingExceptionHandler implements ExceptionHandler {
    /** The {@link ReconnectingConnection} logs the outage, once. */
    @Override
    public void handleUnexpectedConnectionDriverException(Connection connection, Throwable thrown) {}

    @Override
    public void handleReturnListenerException(Channel channel, Throwable thrown) {
        log("return listener", thrown);
    }

    @Override
    public void handleConfirmListenerException(Channel channel, Throwable thrown) {
        log("confirm listener", thrown);
    }

    @Override
    public void handleBlockedListenerException(Connection connection, Throwable thrown) {
        log("blocked listener", thrown);
    }

    @Override
    public void handleConsumerException(
            Channel channel, Throwable thrown, Consumer consumer, String consumerTag, String method) {
        log("consumer's " + method, thrown);
    }

    // amqp-client's recovery is off, so the rest is never called.

    @Override
    public void handleConnectionRecoveryException(Connection connection, Throwable thrown) {}

    @Override
    public void handleChannelRecoveryException(Channel channel, Throwable thrown) {}

    @Override
    public void handleTopologyRecoveryException(
            Connection connection, Channel channel, TopologyRecoveryException thrown) {}

    private static void log(String thrower, Throwable thrown) {
        LoggerFactory.getLogger(LoggingExceptionHandler.class).error("A {} threw", thrower, thrown);
    }
}
