package io.github.amqpcontract.client.confirm;

import com.rabbitmq.client.Channel;
import java.io.IOException;

/** Consumes on the channel that carries its requests, as direct reply-to demands. */
public interface ReplyListener {
    /** Called on the writer thread, before the first request goes out on a new channel. */
    void listenOn(Channel channel) throws IOException;
}
