package io.github.amqpcontract.soak.child;

/** A bug to put into the soak's own processes, to show that the checker catches it. */
public enum PlantedBug {
    NONE,
    /** The worker answers Ok, and so acks, before it does the job. A kill then loses jobs. */
    ACK_BEFORE_HANDLER,
    /** The publisher records Ok without waiting for the confirm. A broken link then loses jobs. */
    OK_BEFORE_CONFIRM,
    /** The inbox is given a new key for every delivery. A redelivery then repeats its effects. */
    FORGET_IDS,
    /** The worker rejects some healthy jobs. */
    REJECT_HEALTHY,
    /** The worker asks for a retry of some jobs that it has done. */
    RETRY_FINISHED,
    /** The worker leaves out {@code orderedBy}. */
    IGNORE_ORDER,
    /** The stream's readers pass over some jobs. */
    SKIP_IN_STREAM,
    /** The RPC's server sends some callers the reply to another request. */
    SWAP_REPLIES
}
