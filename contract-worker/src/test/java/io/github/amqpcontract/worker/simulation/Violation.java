package io.github.amqpcontract.worker.simulation;

/** A promise was broken. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    final String rule;

    private Violation(String rule, Object about) {
        super(rule + ": " + about);
        this.rule = rule;
    }

    static void unless(boolean holds, String rule, Object about) {
        if (!holds) {
            throw new Violation(rule, about);
        }
    }
}
