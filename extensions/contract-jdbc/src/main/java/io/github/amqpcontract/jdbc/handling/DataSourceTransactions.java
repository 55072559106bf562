package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.TransactionRunner;
import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.worker.HandlerError;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import javax.sql.DataSource;

/** Runs each piece of work on a connection of its own, with no framework. */
public record DataSourceTransactions(DataSource source) implements TransactionRunner {
    @Override
    public Result<Void, HandlerError> run(Function<Connection, Result<Void, HandlerError>> work) throws SQLException {
        if (source == null) {
            return Result.defect(new NullPointerException("the DataSource is null"));
        }
        try (Transaction transaction = Transaction.begin(source)) {
            Result<Void, HandlerError> outcome = work.apply(transaction.connection());
            if (outcome.isOk()) {
                try {
                    transaction.finish();
                    return outcome;
                } catch (SQLException failure) {
                    // Deferred constraints and triggers speak up here.
                    outcome = Result.defect(failure);
                }
            }
            // On a dead connection this fails, which postpones the message however the handler reported its trouble.
            transaction.connection().rollback();
            return outcome;
        }
    }
}
