package io.github.amqpcontract.worker;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.Text;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** A delivery's way on one queue: decode, handle, decide, settle. */
final class Processor implements Dispatcher.Work {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final String MDC_ID = "amqp.messageId";
    private static final String MDC_QUEUE = "amqp.queue";
    private static final String MDC_ATTEMPT = "amqp.attempt";

    /** A user's key, hashed once and away from the dispatcher's lock. A mutable key cannot then get lost in its map. */
    private record OrderKey(@Nullable Object value, int hash) {
        static final OrderKey WHOLE_STREAM = new OrderKey(null, 0);

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            try {
                return other instanceof OrderKey that && hash == that.hash && Objects.equals(value, that.value);
            } catch (RuntimeException broken) {
                return false;
            }
        }
    }

    final Dispatcher dispatcher;
    final Obstacle obstacle;
    final DeliveryCount deliveryCount;
    final AtomicLong settled = new AtomicLong();

    private final QueuePlan plan;
    private final Queue queue;
    private final Crew crew;
    private final Placement placement;
    private final @Nullable StreamCursor cursor;
    private volatile @Nullable Feed lastAcked;

    Processor(QueuePlan plan, Crew crew, @Nullable StreamCursor cursor) {
        this.plan = plan;
        this.queue = plan.queue();
        this.crew = crew;
        this.cursor = cursor;
        this.obstacle = new Obstacle(queue, crew);
        this.deliveryCount = new DeliveryCount(crew.setup.topology(), queue);
        this.placement = new Placement(crew, obstacle);
        this.dispatcher = new Dispatcher(plan, crew, this);
    }

    @Override
    public void sort(Job job) {
        if (cursor != null) {
            job.key = OrderKey.WHOLE_STREAM;
            job.attempt = 1;
        } else if (decode(job) instanceof Result.Ok<Object, HandlerError> valid
                && job.pipeline != null
                && job.pipeline.orderedBy() != null) {
            try {
                Object key = job.pipeline.orderedBy().apply(valid.value());
                Object comparable = key instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : key;
                job.key = new OrderKey(comparable, Objects.hashCode(comparable));
            } catch (Throwable thrown) {
                job.decoded = Result.err(new HandlerError(
                        HandlerError.Kind.DEFECT, "orderedBy threw " + HandlerError.describe(thrown), thrown));
            }
        }
    }

    @Override
    public boolean attempt(Job job) {
        MDC.put(MDC_ID, Text.printable(job.message.messageId().orElse("")));
        MDC.put(MDC_QUEUE, queue.name());
        MDC.put(MDC_ATTEMPT, Integer.toString(job.attempt));
        crew.enterUsersCode();
        try {
            Result<Object, HandlerError> decoded = decode(job);
            Pipeline.Verdict verdict = decoded instanceof Result.Err<Object, HandlerError> failed
                    ? new Pipeline.Verdict(failed.error(), null)
                    : handle(job, Objects.requireNonNull(job.pipeline), decoded.getOrThrow());
            if (verdict != null) {
                settle(job, verdict);
            }
            return verdict != null;
        } finally {
            crew.leaveUsersCode();
            MDC.remove(MDC_ID);
            MDC.remove(MDC_QUEUE);
            MDC.remove(MDC_ATTEMPT);
        }
    }

    @Override
    public void idle() {
        Feed feed = lastAcked;
        if (feed != null) {
            feed.acks.idle();
        }
    }

    private Result<Object, HandlerError> decode(Job job) {
        if (job.decoded == null) {
            try {
                job.pipeline = plan.pipelineFor(crew.setup.topology(), job.message);
                job.decoded = job.pipeline != null
                        ? job.pipeline.decode(job.message, crew.setup.limits())
                        : Result.err(new HandlerError(
                                HandlerError.Kind.UNMATCHED,
                                "no source on " + queue + " matches exchange \""
                                        + History.firstExchange(job.message).orElse("") + "\" and key \""
                                        + History.firstKey(job.message) + "\"",
                                null));
            } catch (Throwable thrown) {
                job.decoded =
                        Result.err(new HandlerError(HandlerError.Kind.DEFECT, HandlerError.describe(thrown), thrown));
            }
        }
        return job.decoded;
    }

    /** Null if the handler timed out, and another thread has taken the job over. */
    private Pipeline.@Nullable Verdict handle(Job job, Pipeline pipeline, Object payload) {
        Delivery<Object> delivery =
                new Delivery<>(pipeline.source(), payload, job.message, job.attempt, job.redelivered);
        AtomicBoolean ended = new AtomicBoolean();
        dispatcher.handlerBegins(job);
        Future<?> timer = pipeline.timeout() == null ? null : takeBackAfter(pipeline.timeout(), job, ended);
        Pipeline.Verdict verdict;
        try {
            verdict = pipeline.run(delivery, crew.setup.limits());
        } catch (Throwable thrown) {
            verdict = Pipeline.Verdict.failed(HandlerError.Kind.DEFECT, HandlerError.describe(thrown), thrown);
        }
        if (timer != null) {
            ended.set(true);
            timer.cancel(false);
        }
        boolean inTime = dispatcher.handlerEnds(job);
        Thread.interrupted(); // A flag left set would fail the publish of a copy, and close a virtual thread's socket.
        if (!inTime) {
            crew.healthChanged();
        }
        return inTime ? verdict : null;
    }

    private Future<?> takeBackAfter(Duration timeout, Job job, AtomicBoolean ended) {
        Thread thread = Thread.currentThread();
        return Threads.after(
                TimeUnit.NANOSECONDS.convert(timeout),
                () -> crew.settleLater(() -> {
                    if (dispatcher.abandon(job, thread, ended)) {
                        crew.healthChanged();
                        String reason = "the handler timed out after " + timeout.toMillis() + " ms";
                        LOG.warn("Taking back {} on {}: {}", job, queue, reason);
                        settle(job, Pipeline.Verdict.failed(HandlerError.Kind.RETRYABLE, reason, null));
                    }
                }));
    }

    private void settle(Job job, Pipeline.Verdict verdict) {
        HandlerError error = verdict.error();
        if (!job.feed.isAlive()) {
            release(job); // It is back in its queue. A copy would double it.
        } else if (error != null) {
            fail(
                    job,
                    error,
                    Decision.after(
                            error,
                            job.attempt,
                            queue,
                            job.key != null,
                            ThreadLocalRandom.current().nextDouble()));
        } else if (verdict.reply() != null) {
            placement.reply(job, verdict.reply(), () -> finishLater(job, Settlement.Action.HANDLED, null));
        } else {
            finish(job, Settlement.Action.HANDLED, null);
        }
    }

    private void fail(Job job, HandlerError error, Decision decision) {
        if (decision.action() == Decision.Action.POSTPONE) {
            obstacle.met(job, "its handler has postponed messages: " + error.reason());
            dispatcher.rest(job, Backoff.DEFAULT.after(++job.postponements));
            return;
        }
        job.postponements = 0;
        job.firstFailure = job.firstFailure == 0 ? System.currentTimeMillis() : job.firstFailure;
        log(job, error, decision);
        if (decision.action() == Decision.Action.REQUEUE && deliveryCount.mayRequeue(job)) {
            settled(job, job.feed.acks.requeue(job), Settlement.Action.RETRIED, error);
            return;
        }
        switch (decision.action()) {
            case HOLD -> {
                obstacle.passed(job);
                crew.report(new Settlement(Settlement.Action.RETRIED, queue, job.message, job.attempt++, error));
                dispatcher.rest(job, decision.delay());
            }
            case REQUEUE, WAIT ->
                placement.place(job, Copies.retry(job, error, queue, decision), decision, end -> {
                    switch (end) {
                        case PLACED -> finishLater(job, Settlement.Action.RETRIED, error);
                        case QUEUE_FULL -> fail(job, error, new Decision(Decision.Action.HOLD, Duration.ZERO));
                        case IMPOSSIBLE -> leaveToBroker(job, error);
                        case TOO_LATE -> release(job);
                    }
                });
            case DEAD_LETTER -> {
                tellCaller(job, error);
                placement.place(job, Copies.deadLetter(job, error, queue), decision, end -> {
                    switch (end) {
                        case PLACED -> finishLater(job, Settlement.Action.DEAD_LETTERED, error);
                        case IMPOSSIBLE -> leaveToBroker(job, error);
                        case QUEUE_FULL, TOO_LATE -> release(job);
                    }
                });
            }
            case DROP -> {
                tellCaller(job, error);
                leaveToBroker(job, error);
            }
            case ACK, POSTPONE -> throw new IllegalArgumentException(decision.toString());
        }
    }

    private void tellCaller(Job job, HandlerError error) {
        if (job.pipeline != null && job.pipeline.replies() && Answering.hasReplyAddress(job.message)) {
            placement.reply(job, Answering.failure(error), () -> {});
        }
    }

    /** Rejecting, unlike acking, lets a dead-letter policy on the broker have its say. A stream takes only acks. */
    private void leaveToBroker(Job job, HandlerError error) {
        Settlement.Action action = queue.dropsPoison() ? Settlement.Action.DROPPED : Settlement.Action.DEAD_LETTERED;
        if (cursor != null) {
            finish(job, action, error);
        } else {
            settled(job, job.feed.acks.reject(job), action, error);
        }
    }

    /** As {@link #finish}, from the thread that hears of confirms. */
    private void finishLater(Job job, Settlement.Action action, @Nullable HandlerError error) {
        finish(job, action, error);
        if (crew.hasNothingToSettle()) {
            job.feed.acks.idle();
        }
    }

    private void finish(Job job, Settlement.Action action, @Nullable HandlerError error) {
        if (cursor != null) {
            cursor.finished(job);
        }
        lastAcked = job.feed;
        settled(job, job.feed.acks.ack(job), action, error);
    }

    private void settled(Job job, boolean inTime, Settlement.Action action, @Nullable HandlerError error) {
        if (inTime) {
            settled.incrementAndGet();
            crew.report(new Settlement(action, queue, job.message, job.attempt, error));
        }
        release(job);
    }

    private void release(Job job) {
        obstacle.passed(job);
        dispatcher.release(job);
    }

    private void log(Job job, HandlerError error, Decision decision) {
        String what = switch (decision.action()) {
            case DEAD_LETTER -> "Dead-lettering";
            case DROP -> "Dropping";
            default -> "Retrying";
        };
        String format = "{} {} on {} after attempt {}: {}";
        Object[] details = {what, job, queue, job.attempt, Text.printable(Copies.lastError(error)), null};
        try {
            details[5] = error.cause().map(LoggedCause::of).orElse(null);
            // SLF4J 1.7 has no fluent API.
            if (what.equals("Retrying")) {
                LOG.debug(format, details);
            } else {
                LOG.warn(format, details);
            }
        } catch (RuntimeException unprintable) {
            LOG.warn("{} {} on {}; its exception cannot be printed", what, job, queue);
        }
    }
}
