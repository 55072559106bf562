package io.github.amqpcontract.it;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.it.Ledger.Entry;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.net.ConnectException;

/** A handler whose service downstream is down until the test ends that. */
final class Outage implements Handler<Entry> {
    private final Handler<Entry> failure;
    private volatile boolean over;

    Outage(Handler<Entry> failure) {
        this.failure = failure;
    }

    static Outage postponing() {
        return new Outage(delivery -> Handler.postpone("the database is down", null));
    }

    static Outage retrying() {
        return new Outage(delivery -> Handler.retry("the gateway is down"));
    }

    static Outage throwing() {
        return new Outage(delivery -> {
            throw new ConnectException("the gateway is down");
        });
    }

    @Override
    public Result<Void, HandlerError> handle(Delivery<Entry> delivery) throws Throwable {
        return over ? Result.ok() : failure.handle(delivery);
    }

    void end() {
        over = true;
    }
}
