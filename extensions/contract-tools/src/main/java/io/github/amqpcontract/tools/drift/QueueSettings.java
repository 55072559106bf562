package io.github.amqpcontract.tools.drift;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.QueueTypes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A queue's arguments together with the policies that apply to it, and what the broker makes of the two. A key is a
 * policy's, which is the argument's name without its {@code x-}.
 *
 * @param policies the operator policy first
 */
record QueueSettings(Queue queue, List<BrokerPolicy> policies) {
    /** A limit that is never reached, and that JSON holds exactly. */
    static final long UNLIMITED = (1L << 53) - 1;

    /** The queue's own limit. */
    static long own(Queue queue, String key) {
        return queue.arguments().get("x-" + key) instanceof Number own && own.longValue() >= 0
                ? own.longValue()
                : UNLIMITED;
    }

    Optional<String> argument(String key) {
        return Optional.ofNullable(queue.arguments().get("x-" + key)).map(String::valueOf);
    }

    /** For a key that is not a limit, the operator's value replaces the other. */
    Optional<String> fromPolicy(String key) {
        return policies.stream()
                .flatMap(policy -> Stream.ofNullable(policy.definition().get(key)))
                .map(JsonNode::asText)
                .findFirst();
    }

    boolean has(String key) {
        return argument(key).or(() -> fromPolicy(key)).isPresent();
    }

    /** Whether the value is below the queue's own limit. A negative one means no limit. */
    boolean lowers(String key, JsonNode value) {
        return value.isNumber() && value.asLong() >= 0 && value.asLong() < own(queue, key);
    }

    /** Whether the contract has it refuse messages when it is full. */
    boolean meansToRefuse() {
        return refuses(argument("overflow"));
    }

    /** Whether it does. The policy wins on a quorum queue, and the argument on a classic one. */
    boolean refuses() {
        Optional<String> argument = argument("overflow");
        Optional<String> policy = fromPolicy("overflow");
        return refuses(QueueTypes.isQuorum(queue) ? policy.or(() -> argument) : argument.or(() -> policy));
    }

    /** A quorum queue does not know {@code reject-publish-dlx}, and takes it for {@code drop-head}. */
    private boolean refuses(Optional<String> overflow) {
        String mode = overflow.orElse(Arguments.DROP_HEAD);
        return QueueTypes.isQuorum(queue) ? mode.equals(Arguments.REJECT_PUBLISH) : !mode.equals(Arguments.DROP_HEAD);
    }
}
