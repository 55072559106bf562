package io.github.amqpcontract.spring;

import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionDefinition;

/**
 * An {@link Inbox} in Spring's transaction. What the handler writes through repositories, a {@code JdbcTemplate} or the
 * {@link TransactionalOutbox} commits together with the record of its message, on one connection. Failures mean what they
 * do in {@link HandlerTransactions}. {@link Once} gives it to a method. Immutable and thread-safe.
 */
public final class TransactionalInbox {
    private final Inbox inbox;
    private final SpringTransactionRunner runner;

    TransactionalInbox(Inbox inbox, SpringTransactionRunner runner) {
        this.inbox = inbox.transactions(runner);
        this.runner = runner;
    }

    Inbox inbox() {
        return inbox;
    }

    TransactionalInbox transactionsLike(TransactionDefinition given) {
        return new TransactionalInbox(inbox, runner.like(given));
    }

    /** See {@link Inbox#retention}. */
    public TransactionalInbox retention(Duration retention) {
        return new TransactionalInbox(inbox.retention(retention), runner);
    }

    /** See {@link Inbox#sourceName}. */
    public TransactionalInbox sourceName(String name) {
        return new TransactionalInbox(inbox.sourceName(name), runner);
    }

    /** A handler whose writes happen once for each message id. A message that has no id is rejected. */
    public <T> Handler<T> once(Handler<T> handler) {
        return inbox.once((delivery, connection) -> handler.handle(delivery));
    }

    /** As {@link #once(Handler)}, with a key of 1 to 255 characters in place of the message id. */
    public <T> Handler<T> once(Function<? super Delivery<T>, ? extends @Nullable String> key, Handler<T> handler) {
        return inbox.<T>once(key, (delivery, connection) -> handler.handle(delivery));
    }

    /** A batch handler that runs in one transaction, and gets no message that it has handled before. */
    public <T> BatchHandler<T> onceInBatch(BatchHandler<T> handler) {
        return inbox.<T>onceInBatch((deliveries, connection) -> handler.handle(deliveries));
    }

    /** As {@link #onceInBatch(BatchHandler)}, with a key of 1 to 255 characters in place of the message id. */
    public <T> BatchHandler<T> onceInBatch(
            Function<? super Delivery<T>, ? extends @Nullable String> key, BatchHandler<T> handler) {
        return inbox.<T>onceInBatch(key, (deliveries, connection) -> handler.handle(deliveries));
    }
}
