package io.github.amqpcontract.worker.settle;

/** Why an attempt did not succeed. Dead letters store each label, so none may change. */
public enum FailureKind {
    POSTPONED("postponed"),
    RETRYABLE("exhausted"),
    REJECTED("rejected"),
    DEFECT("defect"),
    INVALID("invalid"),
    UNMATCHED("unmatched");

    private final String label;

    FailureKind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
