package io.github.amqpcontract.worker.handle;

import io.github.amqpcontract.worker.HandlerError;

/** Carries a {@link HandlerError} through a result whose Err is taken by an RPC's declared errors. */
public final class RefusedRequest extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient HandlerError error;

    public RefusedRequest(HandlerError error) {
        super(error.toString(), null, false, false);
        this.error = error;
    }
}
