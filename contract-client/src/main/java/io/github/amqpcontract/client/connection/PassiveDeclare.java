package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.Optional;

/** Asks how many messages and consumers a queue has. */
public final class PassiveDeclare {
    private PassiveDeclare() {}

    /** Empty if the user may not ask, which closes the channel. RabbitMQ 4.2.6 wants the configure permission for it. */
    public static Optional<AMQP.Queue.DeclareOk> counts(Channel channel, String queue) throws IOException {
        try {
            return Optional.of(channel.queueDeclarePassive(queue));
        } catch (IOException failure) {
            if (FailureCauses.channelClose(failure)
                    .filter(close -> close.getReplyCode() == AMQP.ACCESS_REFUSED)
                    .isEmpty()) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
