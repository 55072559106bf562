package io.github.amqpcontract.dlq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import java.io.IOException;
import java.util.List;

/** Turns the broker's refusal of a first step on a queue into an Err that says what to do. */
final class BrokerRefusals {
    private BrokerRefusals() {}

    /** A Defect if the failure is no such refusal. */
    static <T> Result<T, ContractError> explain(String queue, IOException failure) {
        if (failure.getCause() instanceof ShutdownSignalException signal
                && signal.getReason() instanceof AMQP.Channel.Close close) {
            if (close.getReplyCode() == AMQP.NOT_FOUND) {
                return err(queue, "does not exist. Check its name and the URI's virtual host.");
            }
            if (close.getReplyCode() == AMQP.ACCESS_REFUSED) {
                return err(queue, "needs a permission that the user lacks. The broker said: " + close.getReplyText());
            }
        }
        return Result.defect(failure);
    }

    private static <T> Result<T, ContractError> err(String queue, String why) {
        return Result.err(ContractError.of(List.of(Problem.of("queue \"" + queue + "\"", why))));
    }
}
