package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import java.util.function.Function;

/**
 * Wraps handlers. It runs on the handler's thread, for each attempt at a message that could be decoded.
 * Around a batch handler it runs for each delivery, and {@code next} gives the result of the call that had that delivery.
 *
 * @param <T> the payload
 */
@FunctionalInterface
public interface Middleware<T> {
    /**
     * Calls {@code next} to go on, or returns a result of its own to stop the chain. {@code next} never throws: a throw
     * further in comes back as a Defect. For an RPC, Ok means that there is a reply or a declared error to send.
     */
    @CheckReturnValue
    Result<Void, HandlerError> handle(Delivery<T> delivery, Function<Delivery<T>, Result<Void, HandlerError>> next)
            throws Throwable;
}
