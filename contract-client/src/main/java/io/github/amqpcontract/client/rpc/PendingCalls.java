package io.github.amqpcontract.client.rpc;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.confirm.PendingPublish;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.confirm.ReplyListener;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.MessageConversion;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.wire.RandomIds;
import io.vavr.control.Either;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls that await a reply. Whoever removes one from the map ends it: its reply, its timer, or a failure. */
public final class PendingCalls implements ReplyListener {
    public static final String DIRECT_REPLY_TO = "amq.rabbitmq.reply-to";

    private static final PublishOutcome LATE = new PublishOutcome(Kind.TIMEOUT, "no reply came in time", true);
    private static final PublishOutcome INTERRUPTED =
            new PublishOutcome(Kind.INTERRUPTED, "the thread was interrupted", true);
    private static final Duration LONGEST_EXPIRATION = Duration.ofDays(3650);

    private static final class Call {
        final Consumer<Either<PublishOutcome, Encoded>> done;
        volatile @Nullable Future<?> timer;

        /** Until the broker has confirmed the request, the publisher says what became of it. */
        volatile boolean confirmed;

        Call(Consumer<Either<PublishOutcome, Encoded>> done) {
            this.done = done;
        }
    }

    /** Publishes a request on the channel where {@code replies} listens, unless it is no longer wanted by then. */
    interface RequestSender {
        void send(
                Encoded request,
                Deadline deadline,
                ReplyListener replies,
                BooleanSupplier wanted,
                Consumer<PublishOutcome> done);
    }

    private final RequestSender sender;
    private final Map<String, Call> waiting = new ConcurrentHashMap<>();

    PendingCalls(RequestSender sender) {
        this.sender = sender;
    }

    public static PendingCalls through(ConfirmedPublisher publisher) {
        return new PendingCalls((request, deadline, replies, wanted, done) -> publisher.publishFromCaller(
                new PendingPublish(request, deadline, done).repliesTo(replies).onlyWhile(wanted)));
    }

    /** {@code done} gets the reply or why there is none, once, from any thread. It must not block or throw. */
    public void start(Encoded request, Deadline deadline, Consumer<Either<PublishOutcome, Encoded>> done) {
        String id = nextId();
        Call call = new Call(done);
        waiting.put(id, call);
        call.timer = Threads.after(deadline.nanosLeft(), () -> end(id, Either.left(LATE)));
        send(id, call, request, deadline);
    }

    /** As {@link #start}, and waits for the answer on this thread. An interrupt ends the wait, and stays set. */
    public Either<PublishOutcome, Encoded> await(Encoded request, Deadline deadline) {
        String id = nextId();
        CompletableFuture<Either<PublishOutcome, Encoded>> answer = new CompletableFuture<>();
        Call call = new Call(answer::complete);
        waiting.put(id, call);
        send(id, call, request, deadline);
        try {
            return answer.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException late) {
            end(id, Either.left(LATE));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            end(id, Either.left(INTERRUPTED));
        }
        return answer.join();
    }

    private static String nextId() {
        return RandomIds.next();
    }

    private void send(String id, Call call, Encoded request, Deadline deadline) {
        Duration left = Duration.ofNanos(Math.max(0, deadline.nanosLeft())).plusMillis(1);
        Encoded addressed = request.toBuilder()
                .correlationId(id)
                .replyTo(DIRECT_REPLY_TO)
                .expiration(left.compareTo(LONGEST_EXPIRATION) < 0 ? left : null)
                .build();
        sender.send(addressed, deadline, this, () -> waiting.containsKey(id), outcome -> {
            if (outcome.isConfirmed()) {
                call.confirmed = true;
            } else {
                end(id, Either.left(outcome));
            }
        });
    }

    @Override
    public void listenOn(Channel channel) throws IOException {
        channel.basicConsume(DIRECT_REPLY_TO, true, new DefaultConsumer(channel) {
            @Override
            public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
                if (properties.getCorrelationId() != null) {
                    Encoded reply = MessageConversion.received("", envelope.getRoutingKey(), properties, body);
                    end(properties.getCorrelationId(), Either.right(reply));
                }
            }
        });
        // The reply address dies with the channel. A request that is still unsent goes out on the next one.
        channel.addShutdownListener(signal -> endAll(
                call -> call.confirmed,
                new PublishOutcome(
                        Kind.CONNECTION_LOST,
                        "the connection ended before its reply: " + FailureCauses.describe(signal),
                        true)));
    }

    public void cancelAll() {
        endAll(call -> true, new PublishOutcome(Kind.CLOSED, "the client closed before its reply", true));
    }

    private void endAll(Predicate<Call> affected, PublishOutcome outcome) {
        waiting.forEach((id, call) -> {
            if (affected.test(call)) {
                end(id, Either.left(outcome));
            }
        });
    }

    private void end(String id, Either<PublishOutcome, Encoded> answer) {
        Call call = waiting.remove(id);
        if (call != null) {
            Future<?> timer = call.timer;
            if (timer != null) {
                timer.cancel(false);
            }
            call.done.accept(answer);
        }
    }
}
