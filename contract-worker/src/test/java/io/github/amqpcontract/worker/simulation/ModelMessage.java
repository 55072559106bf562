package io.github.amqpcontract.worker.simulation;

/** A published message, and what has happened to it and its copies. */
final class ModelMessage {
    enum Behaviour {
        SUCCEEDS,
        REPLIES,
        FAILS_ONCE,
        /** Its first attempt fails, and names a delay. */
        ASKS_TO_WAIT,
        ALWAYS_FAILS,
        IS_REJECTED,
        /** Its handler postpones it until the faults stop. */
        IS_POSTPONED,
        /** The first two tries to decode or handle it run out of memory. */
        RUNS_SHORT,
        KILLS_WORKER,
        /** As its key is being found, or else in its handler. */
        KILLS_WHEN_READ
    }

    record Plan(int id, int key, Behaviour behaviour, boolean large) {}

    final Plan plan;
    int failedAttempts;
    int shortages;
    boolean handled;
    boolean givenUp;
    boolean dead;

    int tries;
    int crashes;

    ModelMessage(Plan plan) {
        this.plan = plan;
    }

    boolean kills() {
        return plan.behaviour() == Behaviour.KILLS_WORKER || plan.behaviour() == Behaviour.KILLS_WHEN_READ;
    }

    boolean isFinished() {
        return handled || givenUp || dead;
    }

    @Override
    public String toString() {
        return "m" + plan.id();
    }
}
