package io.github.amqpcontract.dlq;

import com.google.errorprone.annotations.CheckReturnValue;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.client.connection.QueueCount;
import io.github.amqpcontract.client.connection.QueueCounter;
import io.github.amqpcontract.client.connection.QueueCounts;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.QueueTypes;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a contract's wait queues, delay queues and dead-letter queues from being deleted by an {@code expires} policy.
 * They have no consumers, so the broker takes them for unused whatever they hold. Immutable.
 *
 * <p>Call {@link #renew()} from one process, at least twice in each of the policy's periods. Only a fetch counts as
 * using a quorum queue, and that has side effects. The first letter of each dead-letter queue moves to its back. The
 * first retry of each wait queue is handed back, and on RabbitMQ 4.0 to 4.2 one that is handed back 20 times comes early.
 * The first message of each delay level starts again with the time that it has left, and so do all that are stranded.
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
        Map<String, Use> uses = uses(topology, client);
        List<String> renewed = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        try (QueueCounter counter = new QueueCounter(connections)) {
            for (Queue queue : topology.queues()) {
                Use use = uses.get(queue.name());
                if (use == null || queue.isStream()) {
                    continue;
                }
                // Counting alone renews a classic queue.
                Result<Void, ContractError> result = renew(queue, counter.await(queue.name()), use);
                if (result instanceof Result.Defect<Void, ContractError> defect) {
                    return Result.defect(defect.cause());
                } else if (result instanceof Result.Err<Void, ContractError> refused) {
                    problems.addAll(refused.error().problems());
                } else {
                    renewed.add(queue.name());
                }
            }
        } catch (IOException failure) {
            return Result.defect(failure);
        }
        return problems.isEmpty() ? Result.ok(List.copyOf(renewed)) : Result.err(ContractError.of(problems));
    }

    private Result<Void, ContractError> renew(Queue queue, QueueCount count, Use use) {
        if (!count.isKnown()) {
            return refuse(queue, count.why());
        }
        if (count.consumers() > 0 || !QueueTypes.isQuorum(queue)) {
            return Result.ok();
        }
        return PlainChannel.open(connections).flatMap(opened -> {
            try (opened) {
                return use.on(opened.channel(), queue.name(), count.messages());
            } catch (IOException failure) {
                return FailureCauses.channelClose(failure).isEmpty()
                        ? Result.defect(failure)
                        : refuse(
                                queue,
                                "needs a permission that the user lacks, or is gone. The broker said: "
                                        + FailureCauses.describe(failure));
            }
        });
    }

    private static Result<Void, ContractError> refuse(Queue queue, String why) {
        return Result.err(ContractError.of(List.of(Problem.of("queue \"" + queue.name() + "\"", why))));
    }

    /** A way to fetch from a quorum queue that does its messages no harm. */
    private interface Use {
        Result<Void, ContractError> on(Channel channel, String queue, long depth) throws IOException;
    }

    private static Map<String, Use> uses(Topology topology, Client client) {
        Map<String, Use> uses = new HashMap<>();
        for (Queue queue : topology.queues()) {
            // Handing a letter back could drop it, under a delivery-limit policy.
            topology.deadLetterQueues(queue)
                    .forEach(letters -> uses.put(
                            letters.name(),
                            (channel, name, depth) -> new QueuePass(channel, client, name, QueuePass.Action.KEEP)
                                    .run(1, Selection.all(), letter -> {}, (done, total) -> {})
                                    .flatMap(report -> Result.ok())));
            queue.waitQueueNames().forEach(name -> uses.put(name, QueueRenewal::handBack));
        }
        for (Route<?> route : topology.routes()) {
            DelayLevels.of(route).ifPresent(levels -> {
                levels.queues(true).forEach(queue -> uses.put(queue.name(), QueueRenewal::handBack));
                // Handing a message back could send it on early, under a delivery-limit policy.
                Use first = (channel, name, depth) -> startAgain(channel, name, 1, levels, client);
                levels.waitingQueues().forEach(level -> uses.put(level.name(), first));
                uses.put(
                        levels.strandedQueue().name(),
                        (channel, name, depth) -> startAgain(channel, name, Math.max(1, depth), levels, client));
            });
        }
        return uses;
    }

    /** A retry keeps its place and its deadline. At the delivery limit it goes to its queue, and is not dropped. */
    private static Result<Void, ContractError> handBack(Channel channel, String queue, long depth) throws IOException {
        GetResponse first = channel.basicGet(queue, false);
        if (first != null) {
            channel.basicNack(first.getEnvelope().getDeliveryTag(), false, true);
        }
        return Result.ok();
    }

    private static Result<Void, ContractError> startAgain(
            Channel channel, String queue, long most, DelayLevels levels, Client client) throws IOException {
        GetResponse got;
        for (int moved = 0; moved < most && (got = channel.basicGet(queue, false)) != null; moved++) {
            long tag = got.getEnvelope().getDeliveryTag();
            var copied = client.publish(levels.reentry(PlainChannel.encoded(got), Instant.now()));
            if (!copied.isOk()) {
                channel.basicNack(tag, false, true);
                return Result.err(ContractError.of(List.of(Problem.of(
                        queue,
                        "has a message that could not start again: "
                                + copied.toTry().getCause().getMessage()))));
            }
            channel.basicAck(tag, false);
        }
        // The queue answers only after it has taken the acks, which a close could overtake.
        QueueCounts.await(channel, queue);
        return Result.ok();
    }
}
