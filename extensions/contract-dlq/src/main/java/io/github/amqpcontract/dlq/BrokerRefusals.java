package io.github.amqpcontract.dlq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import java.util.List;
import java.util.Optional;

/** Turns the broker's refusal of a first step on a queue into an Err that says what to do. */
final class BrokerRefusals {
    private BrokerRefusals() {}

    /** A Defect if the failure is no such refusal. */
    static <T> Result<T, ContractError> explain(String queue, Throwable failure) {
        return of(queue, failure).map(Result::<T, ContractError>err).orElseGet(() -> Result.defect(failure));
    }

    static Optional<ContractError> of(String queue, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close) {
                return advice(close)
                        .map(advice -> ContractError.of(List.of(Problem.of("queue \"" + queue + "\"", advice))));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> advice(AMQP.Channel.Close close) {
        return switch (close.getReplyCode()) {
            case AMQP.NOT_FOUND -> Optional.of("does not exist. Check its name and the URI's virtual host.");
            case AMQP.ACCESS_REFUSED ->
                Optional.of("the user lacks a permission. Grant read on this queue, and write on amq.default for the"
                        + " copies of its letters. The broker said: " + close.getReplyText());
            default -> Optional.empty();
        };
    }
}
