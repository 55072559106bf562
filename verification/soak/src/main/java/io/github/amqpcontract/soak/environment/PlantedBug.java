package io.github.amqpcontract.soak.environment;

/** A bug to put into the soak's own processes, to show that the checker catches it. */
public enum PlantedBug {
    NONE,
    /** The worker answers Ok, and so acks, before it does the job. A kill then loses jobs. */
    ACK_BEFORE_HANDLER,
    /** The publisher records Ok without waiting for the confirm. A broken link then loses jobs. */
    OK_BEFORE_CONFIRM,
    /** The inbox is given a new key for every delivery. A redelivery then repeats its effects. */
    FORGET_IDS
}
