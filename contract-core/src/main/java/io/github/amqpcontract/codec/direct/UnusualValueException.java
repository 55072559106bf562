package io.github.amqpcontract.codec.direct;

import java.io.IOException;

/** Leaves a body or a payload to the general path. It says nothing about whether that will accept it. */
final class UnusualValueException extends IOException {
    private static final long serialVersionUID = 1;

    static void unless(boolean usual) throws UnusualValueException {
        if (!usual) {
            throw new UnusualValueException();
        }
    }

    /** Valid messages cause it too, and nobody sees it. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
