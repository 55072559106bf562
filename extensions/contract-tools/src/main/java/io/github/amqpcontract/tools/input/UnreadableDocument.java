package io.github.amqpcontract.tools.input;

import io.github.amqpcontract.ContractError.Problem;

/** Ends the reading of a document that is damaged or too large. It becomes an Err before it reaches a user. */
public final class UnreadableDocument extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String place;

    UnreadableDocument(String place, String message) {
        super(message, null, false, false);
        this.place = place;
    }

    public Problem problem() {
        return Remarks.problem(place, String.valueOf(getMessage()));
    }
}
