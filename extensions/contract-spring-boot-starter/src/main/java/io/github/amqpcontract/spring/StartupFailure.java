package io.github.amqpcontract.spring;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stops the application's start, which is the one place where Spring needs an exception and not a result. */
final class StartupFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final String FOR_HANDLERS = """
            Give each subscription, command and RPC of the contract a method in a @Handles bean, or one bean made with \
            ContractHandler.handle(source, handler) or ContractHandler.serve(rpc, handler). \
            If another application consumes some of the queues, set amqp-contract.worker.partial=true.""";

    final String description;
    final String action;

    StartupFailure(String description, String action) {
        this(description, action, null);
    }

    StartupFailure(String description, String action, @Nullable Throwable cause) {
        super(description + "\n" + action, cause);
        this.description = description;
        this.action = action;
    }

    /** The service, if it did start. */
    static <T> T unless(Result<T, ContractError> started, String service) {
        if (started instanceof Result.Err<T, ContractError> mistaken) {
            throw of(mistaken.error(), service);
        }
        if (started instanceof Result.Defect<T, ContractError> broken) {
            Throwable cause = broken.cause();
            throw new StartupFailure(
                    "The amqp-contract " + service + " cannot start. "
                            + Objects.toString(cause.getMessage(), cause.toString()),
                    "Check the spring.rabbitmq settings, that the broker is running, that the user has the permissions,"
                            + " and that the broker's exchanges and queues agree with the contract.",
                    cause);
        }
        return started.getOrThrow();
    }

    static StartupFailure ofDatabase(String service, Throwable cause) {
        return new StartupFailure(
                "The amqp-contract " + service + " cannot start. " + cause.getMessage(),
                "Check that the database is running and has the outbox's tables."
                        + " amqp-contract.outbox.migrate=true creates them.",
                cause);
    }

    private static StartupFailure of(ContractError error, String service) {
        boolean handlers =
                error.problems().stream().anyMatch(problem -> problem.message().contains("no handler"));
        return new StartupFailure(
                error.problems().stream()
                        .map(problem -> "\n    " + problem)
                        .collect(Collectors.joining("", "The amqp-contract " + service + " cannot start:\n", "")),
                handlers ? FOR_HANDLERS : "Correct each of these in the contract, a bean or the properties.");
    }
}
