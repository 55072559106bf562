package io.github.amqpcontract.worker;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Result;
import java.util.List;

/**
 * Does the work of several messages at once. It may get a message more than once.
 *
 * @param <T> the payload
 */
@FunctionalInterface
public interface BatchHandler<T> {
    /**
     * Ok acks them all, and {@link Handler#retry} and {@link Handler#postpone} apply to each. After a failure that would
     * dead-letter them, the handler gets each half of the batch, and so on. Only a message that fails alone is dead-lettered.
     *
     * @param deliveries at least one, each valid, in the order of their arrival. The list cannot be changed
     */
    @CheckReturnValue
    Result<Void, HandlerError> handle(List<Delivery<T>> deliveries) throws Throwable;
}
