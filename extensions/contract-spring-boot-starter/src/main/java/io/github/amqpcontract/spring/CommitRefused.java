package io.github.amqpcontract.spring;

import org.jspecify.annotations.Nullable;

/**
 * Makes Spring roll back a transaction that it was about to commit. It is no {@code TransactionException}, because Spring
 * takes one of those to mean that the rollback has already happened.
 */
final class CommitRefused extends IllegalStateException {
    private static final long serialVersionUID = 1;

    CommitRefused(String why, @Nullable Throwable cause) {
        super("Rolled back, as " + why, cause);
    }
}
