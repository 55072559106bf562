package io.github.amqpcontract.cli;

/** Ends a command that has already said why. */
final class CommandExit extends RuntimeException {
    static final int FINE = 0;
    static final int FINDING = 1;
    static final int MISUSE = 2;

    private static final long serialVersionUID = 1;

    private final int code;

    CommandExit(int code) {
        super(null, null, false, false);
        this.code = code;
    }

    int code() {
        return code;
    }
}
