package io.github.amqpcontract.dlq;

import com.google.errorprone.annotations.CheckReturnValue;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps a contract's wait queues and dead-letter queues from being deleted by an {@code expires} policy. They have no
 * consumers, so the broker takes them for unused whatever they hold. Immutable.
 *
 * <p>Call {@link #renew()} from one process, at least twice in each of the policy's periods. Only a fetch counts as
 * using a quorum queue, and that has side effects. The first letter of each dead-letter queue moves to its back. The
 * first retry of each wait queue is handed back, and on RabbitMQ 4.0 to 4.2 one that is handed back 20 times comes early.
 */
public final class QueueRenewal {
    private static final Duration PUBLISH_TIMEOUT = Duration.ofSeconds(30);

    private final Connections connections;
    private final Contract contract;

    private QueueRenewal(Connections connections, Contract contract) {
        this.connections = connections;
        this.contract = contract;
    }

    public static QueueRenewal of(Connections connections, Contract contract) {
        return new QueueRenewal(connections, contract);
    }

    /** Renews each queue once, and gives their names. An Err names those that it could not renew, after it has renewed the rest. */
    @CheckReturnValue
    public Result<List<String>, ContractError> renew() {
        if (connections == null || contract == null) {
            return Result.err(ContractError.of(
                    List.of(Problem.of("QueueRenewal", "was given null. Every argument is required."))));
        }
        return contract.check()
                .flatMap(topology -> QueuePass.publisher(connections, PUBLISH_TIMEOUT)
                        .flatMap(client -> {
                            try (client) {
                                return renew(topology, client);
                            }
                        }));
    }

    private Result<List<String>, ContractError> renew(Topology topology, Client client) {
        Set<String> waiting = topology.queues().stream()
                .flatMap(queue -> queue.waitQueueNames().stream())
                .collect(Collectors.toSet());
        Set<String> dead = topology.queues().stream()
                .flatMap(queue -> topology.deadLetterQueues(queue).stream())
                .map(Queue::name)
                .collect(Collectors.toSet());
        List<String> renewed = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        for (Queue queue : topology.queues()) {
            boolean isWaitQueue = waiting.contains(queue.name());
            if (isWaitQueue || (dead.contains(queue.name()) && !queue.isStream())) {
                Result<Void, ContractError> result = connections.openChannel().flatMap(opened -> {
                    try (opened) {
                        return renew(queue, isWaitQueue, opened.channel(), client);
                    }
                });
                if (result instanceof Result.Defect<Void, ContractError> defect) {
                    return Result.defect(defect.cause());
                } else if (result instanceof Result.Err<Void, ContractError> refused) {
                    problems.addAll(refused.error().problems());
                } else {
                    renewed.add(queue.name());
                }
            }
        }
        return problems.isEmpty() ? Result.ok(List.copyOf(renewed)) : Result.err(ContractError.of(problems));
    }

    private static Result<Void, ContractError> renew(Queue queue, boolean isWaitQueue, Channel channel, Client client) {
        try {
            // This alone renews a classic queue.
            if (channel.queueDeclarePassive(queue.name()).getConsumerCount() > 0 || !QueueTypes.isQuorum(queue)) {
                return Result.ok();
            }
            if (!isWaitQueue) {
                // Handing a letter back could drop it, under a delivery-limit policy.
                return new QueuePass(channel, client, queue.name(), QueuePass.Action.KEEP)
                        .run(1, Selection.all(), letter -> {}, (done, total) -> {})
                        .flatMap(report -> Result.ok());
            }
            // A retry keeps its place and its deadline. At the delivery limit it goes to its queue, and is not dropped.
            GetResponse first = channel.basicGet(queue.name(), false);
            if (first != null) {
                channel.basicNack(first.getEnvelope().getDeliveryTag(), false, true);
            }
            return Result.ok();
        } catch (IOException failure) {
            return BrokerRefusals.explain(queue.name(), failure);
        }
    }
}
