package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads and writes how far the broker is with one replacement. For the thread that owns the calls.
 *
 * <p>The broker logs an error for each look at a record that is not there, and a step can last for weeks. So a running process
 * looks at a signal instead, which is a queue that holds a message for a minute whenever {@code migrate} takes a step.
 */
public record MigrationRecord(BrokerCalls calls, Replacement replacement) {
    private static final Map<String, Object> SIGNAL_ARGUMENTS = Map.of(
            Arguments.QUEUE_TYPE,
            "classic",
            Arguments.MESSAGE_TTL,
            Duration.ofMinutes(1).toMillis(),
            // It goes by itself after a rollback.
            Arguments.EXPIRES,
            Duration.ofHours(1).toMillis());

    /** The step, found without declaring anything. */
    public static MigrationStep step(Connection connection, Replacement replacement) throws IOException {
        try (BrokerCalls calls = new BrokerCalls(connection)) {
            return new MigrationRecord(calls, replacement).step();
        }
    }

    /** As {@link Replacement#step}. */
    public MigrationStep step() throws IOException {
        MigrationStep recorded = recordedAfter(MigrationStep.WAITING);
        return recorded == MigrationStep.WAITING && !hasOldQueue() ? MigrationStep.RETIRED : recorded;
    }

    /** The last step on record, given that this one has been taken. */
    MigrationStep recordedAfter(MigrationStep known) throws IOException {
        MigrationStep last = known;
        for (MigrationStep next : MigrationStep.values()) {
            if (!known.isAtLeast(next)) {
                String name = replacement.record(next).name();
                if (!calls.finds(name, channel -> channel.exchangeDeclarePassive(name))) {
                    break;
                }
                last = next;
            }
        }
        return last;
    }

    boolean hasOldQueue() throws IOException {
        for (Queue queue : replacement.oldConsumed()) {
            if (calls.finds(queue.name(), channel -> channel.queueDeclarePassive(queue.name()))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Records this step and those before it, or gives the broker's refusal. The first comes last, so that a reader sees a jump of
     * several as one.
     */
    public Optional<AMQP.Channel.Close> write(MigrationStep step) throws IOException {
        List<MigrationStep> steps = new ArrayList<>(EnumSet.range(MigrationStep.BEGUN, step));
        Collections.reverse(steps);
        for (MigrationStep each : steps) {
            Optional<AMQP.Channel.Close> refusal = calls.attempt(TopologyDeclarer.declaring(replacement.record(each)));
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }

    public String signal() {
        return replacement.name("signal");
    }

    /** The broker's refusal, if it refused. */
    public Optional<AMQP.Channel.Close> declareSignal() throws IOException {
        return calls.attempt(channel -> channel.queueDeclare(signal(), true, false, false, SIGNAL_ARGUMENTS));
    }
}
