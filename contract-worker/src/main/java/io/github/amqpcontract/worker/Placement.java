package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.PendingPublish;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.client.rpc.Replies;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets copies and replies to the broker. While a copy cannot be placed, its original stays unacked in the worker: handing
 * that back would loop, and use up its delivery limit. Callbacks run on the crew's settling thread.
 */
final class Placement {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Resending REPLIES =
            new Resending(Set.of(PublishOutcome.Kind.CONNECTION_LOST), 2, Backoff.DEFAULT);

    enum End {
        PLACED,
        /** The copy was for the queue itself, which only this worker's progress may empty. */
        QUEUE_FULL,
        /** The broker will never take this copy, as when its size limit has been lowered. */
        IMPOSSIBLE,
        /** The original has gone back to its queue. */
        TOO_LATE
    }

    private final Crew crew;
    private final Obstacle obstacle;

    Placement(Crew crew, Obstacle obstacle) {
        this.crew = crew;
        this.obstacle = obstacle;
    }

    void place(Job job, Encoded copy, Decision decision, Consumer<End> done) {
        place(job, copy, decision, done, 0);
    }

    private void place(Job job, Encoded copy, Decision decision, Consumer<End> done, int failures) {
        Consumer<PublishOutcome> next = outcome -> {
            if (outcome.isConfirmed()) {
                done.accept(End.PLACED);
            } else if (!job.feed.isAlive()) {
                done.accept(End.TOO_LATE);
            } else if (outcome.kind() == PublishOutcome.Kind.NACKED && decision.action() == Decision.Action.REQUEUE) {
                done.accept(End.QUEUE_FULL);
            } else if (outcome.kind() == PublishOutcome.Kind.REFUSED
                    && outcome.detail().contains("PRECONDITION_FAILED")) {
                LOG.error("Cannot copy {}, so it is left to the broker: {}", job, outcome.detail());
                done.accept(End.IMPOSSIBLE);
            } else {
                obstacle.met(job, "a retry or dead letter cannot be placed: " + outcome.detail());
                if (outcome.kind() == PublishOutcome.Kind.UNROUTABLE || outcome.kind() == PublishOutcome.Kind.REFUSED) {
                    crew.askForRepair();
                }
                Threads.after(
                        Backoff.DEFAULT.after(failures + 1).toNanos(),
                        () -> crew.settleLater(() -> place(job, copy, decision, done, failures + 1)));
            }
        };
        if (job.feed.isAlive()) {
            crew.publisher.publish(pending(copy, next).onlyWhile(job.feed::isAlive));
        } else {
            crew.settleLater(() -> done.accept(End.TOO_LATE));
        }
    }

    /** A reply is not worth holding its request for: the caller has a timeout, and may be gone. */
    void reply(Job request, Encoded reply, Runnable done) {
        crew.publisher.publish(pending(Answering.addressed(reply, request.message), outcome -> {
                    if (!outcome.isConfirmed()) {
                        LOG.warn("The reply to {} may not have arrived: {}", request, outcome.detail());
                    }
                    if (outcome.kind() == PublishOutcome.Kind.REFUSED
                            && Replies.errorCode(reply).isEmpty()) {
                        reply(request, Replies.serverFailure("the broker refused its reply"), done);
                    } else {
                        done.run();
                    }
                })
                .resent(REPLIES));
    }

    private PendingPublish pending(Encoded message, Consumer<PublishOutcome> next) {
        return new PendingPublish(
                message,
                Deadline.in(crew.setup.publishTimeout()),
                outcome -> crew.settleLater(() -> next.accept(outcome)));
    }
}
