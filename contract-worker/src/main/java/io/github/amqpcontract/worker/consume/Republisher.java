package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.confirm.PendingPublish;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.rpc.Replies;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.sensitive.ContractPaths;
import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.handle.RpcResponder;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.PublishResult;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets one queue's copies and replies to the broker, and tells the engine what became of each. */
final class Republisher {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Resending REPLIES =
            new Resending(Set.of(PublishOutcome.Kind.CONNECTION_LOST), 2, Backoff.DEFAULT);

    private final EngineShell shell;
    private final QueueLog log;
    private final ConfirmedPublisher publisher;
    private final Duration timeout;
    private final boolean springAmqp;
    private final RepairThrottle repair;
    private final Topology topology;
    private final FailureStory story;

    /** Answers come on threads that all queues share, and what follows them may block or run users' code. */
    private final BoundedExecutor answers;

    Republisher(EngineShell shell, WorkerParts parts, QueueLog log) {
        this.log = log;
        ServiceSetup setup = parts.setup();
        this.shell = shell;
        this.publisher = parts.publisher();
        this.timeout = setup.publishTimeout();
        this.springAmqp = setup.topology().isCompatibleWithSpringAmqp();
        this.repair = parts.repair();
        this.topology = setup.topology();
        this.story = new FailureStory(setup.publishing().name());
        this.answers = BoundedExecutor.serial(Threads.BACKGROUND, shell::recoverFrom);
    }

    /** During an event. The step that it gives does the work, and may block. */
    Runnable prepare(InFlightDelivery<ReceivedMessage> delivery) {
        Decision decision = delivery.decision();
        AttemptOutcome outcome = delivery.outcome();
        int attempt = delivery.attempt();
        boolean suspect = delivery.caution() != Caution.NONE;
        long firstFailure = delivery.message().firstFailure;
        return () -> {
            ReceivedMessage received = delivery.message();
            try {
                Encoded original = received.load();
                if (decision.action() == Decision.Action.REPLY) {
                    reply(
                            received,
                            original,
                            Objects.requireNonNull(outcome.reply()),
                            () -> answer(delivery, PublishResult.CONFIRMED, ""));
                    return;
                }
                Queue queue = received.channel.queue;
                int frameMax = received.channel.connection().frameMax();
                Encoded copy = switch (decision.action()) {
                    case RENEW -> MessageCopy.renewal(original, queue, attempt - 1, suspect, frameMax);
                    case DEAD_LETTER ->
                        story.tell(
                                MessageCopy.deadLetter(
                                        original, queue, failure(outcome, attempt, firstFailure), frameMax),
                                Objects.requireNonNull(outcome.failure())
                                        .error()
                                        .cause()
                                        .orElse(null),
                                frameMax);
                    case WAIT_LONGER ->
                        MessageCopy.waitLonger(original, queue, attempt - 1, decision.delay(), frameMax);
                    default ->
                        Objects.requireNonNull(outcome.failure()).delay() != null
                                ? MessageCopy.retryAfter(
                                        original,
                                        queue,
                                        failure(outcome, attempt, firstFailure),
                                        decision.delay(),
                                        frameMax)
                                : MessageCopy.retry(
                                        original,
                                        queue,
                                        failure(outcome, attempt, firstFailure),
                                        decision.delay(),
                                        frameMax);
                };
                // A producer in another language has not said what is sensitive, and any copy may end as a dead letter.
                Encoded marked =
                        ContractPaths.of(topology, queue.name(), original).stamp(copy);
                publisher.publish(pending(marked, answer -> copyAnswered(delivery, answer))
                        .onlyWhile(received.channel::isAlive));
            } catch (IOException | OutOfMemoryError shortage) {
                answers.execute(() -> answer(delivery, PublishResult.FAILED, shortage.toString()));
            }
        };
    }

    private MessageCopy.Failure failure(AttemptOutcome outcome, int attempt, long firstFailure) {
        AttemptOutcome.Failure failure = Objects.requireNonNull(outcome.failure());
        return new MessageCopy.Failure(
                attempt, failure.kind().label(), failure.error().reason(), firstFailure, shell.wallMillis());
    }

    private void copyAnswered(InFlightDelivery<ReceivedMessage> delivery, PublishOutcome outcome) {
        PublishResult result = switch (outcome.kind()) {
            case CONFIRMED -> PublishResult.CONFIRMED;
            case NACKED -> PublishResult.QUEUE_FULL;
            case REFUSED ->
                // An existing queue may have no dead-letter exchange, and the broker would then drop the message.
                outcome.detail().contains("PRECONDITION_FAILED")
                                && !delivery.message().channel.queue.isExisting()
                        ? PublishResult.IMPOSSIBLE
                        : PublishResult.FAILED;
            default -> PublishResult.FAILED;
        };
        if (result == PublishResult.IMPOSSIBLE) {
            LOG.error("Cannot copy {}, so it is left to the broker: {}", delivery.message(), outcome.detail());
        } else if (outcome.kind() == PublishOutcome.Kind.UNROUTABLE || outcome.kind() == PublishOutcome.Kind.REFUSED) {
            repair.request();
        }
        answer(delivery, result, outcome.detail());
    }

    private void answer(InFlightDelivery<ReceivedMessage> delivery, PublishResult result, String detail) {
        boolean last = answers.isEmpty();
        shell.tellAndCarryOut((engine, now) -> {
            if (result != PublishResult.CONFIRMED
                    && delivery.decision().action() == Decision.Action.RENEW
                    && !delivery.message().forgotten) {
                shell.afterEventMayBlock(() -> log.renewalRefused(delivery.message(), detail));
            }
            engine.published(delivery, result, detail, now);
            if (last) {
                engine.caughtUp(now);
            }
        });
    }

    /** Lets the caller of a request that has failed for good stop waiting. */
    void tellCaller(ReceivedMessage received, Encoded request, AttemptOutcome.Failure failure) {
        if (RpcResponder.whyUnanswerable(request) == null) {
            reply(received, request, RpcResponder.failureReply(failure), () -> {});
        }
    }

    private void reply(ReceivedMessage received, Encoded request, Encoded reply, Runnable done) {
        publisher.publishFromCaller(pending(RpcResponder.addressed(reply, request, springAmqp), outcome -> {
                    if (!outcome.isConfirmed()) {
                        LOG.warn("The reply to {} may not have arrived: {}", received, outcome.detail());
                    }
                    if (outcome.kind() == PublishOutcome.Kind.REFUSED
                            && Replies.errorCode(reply).isEmpty()) {
                        reply(received, request, Replies.serverFailure("the broker refused its reply"), done);
                    } else {
                        done.run();
                    }
                })
                .resent(REPLIES));
    }

    private PendingPublish pending(Encoded message, Consumer<PublishOutcome> next) {
        return new PendingPublish(
                message, Deadline.in(timeout), outcome -> answers.execute(() -> next.accept(outcome)));
    }
}
