package io.github.amqpcontract.tools.drift;

/** What stands behind a {@code Drift}. */
public record DriftFinding(String kind, String resource, String name, String description, String remedy) {
    static final String QUEUE = "queue";
    static final String EXCHANGE = "exchange";
    static final String BINDING = "binding";

    /** A remedy that a shell passes over. */
    static final String NO_COMMAND = "# No command mends this safely.";
}
