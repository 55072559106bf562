package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.DrainReport;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Request;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.StreamWindow;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.FailureKind;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes and reads the API's values, whose constructors are not public. */
public interface WorkerValues {
    Delivery<Object> delivery(
            Source<?> source, Object payload, Encoded raw, int attempt, boolean redelivered, InetSocketAddress broker);

    <Q, R, E> Request<Q, R, E> request(Delivery<Q> delivery);

    HandlerError error(FailureKind kind, String reason, @Nullable Throwable cause);

    /** The same kind and delay, in other words. */
    HandlerError reworded(HandlerError error, String reason, @Nullable Throwable cause);

    FailureKind kindOf(HandlerError error);

    Settlement settlement(
            Settlement.Action action,
            Queue queue,
            Encoded raw,
            int attempt,
            @Nullable HandlerError error,
            InetSocketAddress broker);

    /** The list is kept as it is. */
    DrainReport drainReport(long finished, List<Encoded> abandoned, boolean timedOut);

    StreamWindow streamWindow(long handled, long skipped, long end);

    default AttemptOutcome failed(FailureKind kind, String reason, @Nullable Throwable cause) {
        return AttemptOutcome.failed(kind, error(kind, reason, cause));
    }
}
