package io.github.amqpcontract.dlq;

import com.rabbitmq.client.Connection;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Says why a letter must not be sent to the queue on which it failed. For one thread. */
final class ReplayTargets {
    private static final int MAX_REMEMBERED = 1_000;

    private final Connection connection;
    private final Map<String, Boolean> streams = new HashMap<>();

    ReplayTargets(Connection connection) {
        this.connection = connection;
    }

    Optional<String> refusal(DeadLetter letter) throws IOException {
        if (letter.queue().isEmpty()) {
            return Optional.of("the letter does not name the queue on which it failed");
        }
        if (letter.isMasked()) {
            return Optional.of("it was saved with its sensitive values masked, so it is not the real message");
        }
        return History.failedOnStream(letter.raw()) || isStream(letter.queue().get())
                ? Optional.of("that is a stream, so every reader would get it again. The message is still in the"
                        + " stream: read it again from its offset, or handle the letter itself")
                : Optional.empty();
    }

    /** For a letter that does not say so itself, as one that another library wrote does not. */
    private boolean isStream(String queue) throws IOException {
        Boolean stream = streams.get(queue);
        if (stream == null) {
            stream = !queue.isEmpty() && Text.isShort(queue) && QueueProbes.isStream(connection, queue);
            if (streams.size() < MAX_REMEMBERED) {
                streams.put(queue, stream);
            }
        }
        return stream;
    }
}
