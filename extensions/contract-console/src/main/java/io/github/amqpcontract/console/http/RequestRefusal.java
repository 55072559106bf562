package io.github.amqpcontract.console.http;

/** Ends a request with a status, and with a sentence for the user. */
final class RequestRefusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    RequestRefusal(int status, String why) {
        super(why, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}
