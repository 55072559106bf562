package io.github.amqpcontract.spring;

import io.github.amqpcontract.worker.ConsumeOptions;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.core.env.Environment;

/**
 * How one queue is consumed.
 *
 * @param prefetch The most unacked deliveries.
 * @param concurrency The most handlers at once.
 * @param handlerTimeout How long a handler may take before it is interrupted.
 */
record QueueProperties(
        @Nullable Integer prefetch,
        @Nullable Integer concurrency,
        @Nullable Duration handlerTimeout) {
    private static final String PREFIX = "amqp-contract.worker.queues";

    /** Spring skips a key that fits nothing, as those under a queue's name with a dot do. */
    static void requireAllUnderstood(Environment environment) {
        try {
            Binder.get(environment)
                    .bind(
                            PREFIX,
                            Bindable.mapOf(String.class, QueueProperties.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT));
        } catch (BindException unbound) {
            throw new StartupFailure(
                    "The amqp-contract worker cannot start. "
                            + Objects.requireNonNullElse(unbound.getCause(), unbound)
                                    .getMessage(),
                    "Under " + PREFIX + ".<name>, set only prefetch, concurrency and handler-timeout. Write a name with"
                            + " dots in brackets, as \"[billing.eu]\".");
        }
    }

    ConsumeOptions<Object> applyTo(ConsumeOptions<Object> given) {
        ConsumeOptions<Object> options = prefetch == null ? given : given.prefetch(prefetch);
        options = concurrency == null ? options : options.concurrency(concurrency);
        return handlerTimeout == null ? options : options.handlerTimeout(handlerTimeout);
    }
}
