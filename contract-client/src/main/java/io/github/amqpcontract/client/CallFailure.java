package io.github.amqpcontract.client;

import io.github.amqpcontract.wire.Text;

/** The cause of a call's Defect when the server failed, or sent a reply that the contract does not allow. */
public final class CallFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    CallFailure(String message) {
        super(Text.printable(Text.cut(message, 4096)), null, true, false);
    }
}
