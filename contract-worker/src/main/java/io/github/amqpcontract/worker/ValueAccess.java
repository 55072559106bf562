package io.github.amqpcontract.worker;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.worker.handle.WorkerValues;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets the worker's internal packages make and read this package's values. */
enum ValueAccess implements WorkerValues {
    INSTANCE;

    @Override
    public Delivery<Object> delivery(
            Source<?> source, Object payload, Encoded raw, int attempt, boolean redelivered, InetSocketAddress broker) {
        return new Delivery<>(source, payload, raw, attempt, redelivered, broker);
    }

    @Override
    public <Q, R, E> Request<Q, R, E> request(Delivery<Q> delivery) {
        return new Request<>(delivery);
    }

    @Override
    public HandlerError error(FailureKind kind, String reason, @Nullable Throwable cause) {
        return new HandlerError(kind, reason, cause);
    }

    @Override
    public HandlerError reworded(HandlerError error, String reason, @Nullable Throwable cause) {
        return new HandlerError(error.kind(), reason, cause, error.delay().orElse(null));
    }

    @Override
    public FailureKind kindOf(HandlerError error) {
        return error.kind();
    }

    @Override
    public Settlement settlement(
            Settlement.Action action,
            Queue queue,
            Encoded raw,
            int attempt,
            @Nullable HandlerError error,
            InetSocketAddress broker) {
        return new Settlement(action, queue, raw, attempt, error, broker);
    }

    @Override
    public DrainReport drainReport(long finished, List<Encoded> abandoned, boolean timedOut) {
        return new DrainReport(finished, abandoned, timedOut);
    }

    @Override
    public StreamWindow streamWindow(long handled, long skipped, long end) {
        return new StreamWindow(handled, skipped, end);
    }
}
