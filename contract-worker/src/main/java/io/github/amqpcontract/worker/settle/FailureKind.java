package io.github.amqpcontract.worker.settle;

/** Why an attempt did not succeed. Dead letters store each label, so none may change. */
public enum FailureKind {
    POSTPONED("postponed"),
    RETRYABLE("exhausted"),
    REJECTED("rejected"),
    DEFECT("defect"),
    INVALID("invalid"),
    UNMATCHED("unmatched"),
    CRASHED("crashed");

    private final String label;

    FailureKind(String label) {
        this.label = label;
    }

    /** Whether something that the handler depends on may be down. */
    public boolean mayBeAnOutage() {
        return this == POSTPONED || this == RETRYABLE || this == DEFECT;
    }

    /** Whether, in a batch, another message may be to blame. */
    public boolean mayBeAnothersFault() {
        return this == RETRYABLE || this == REJECTED || this == DEFECT;
    }

    public String label() {
        return label;
    }
}
