package io.github.amqpcontract.workflow;

/** What a {@link WorkflowRunner} counts. A step is counted when it has committed, and a failure at each attempt. */
public enum WorkflowEvent {
    /** A message made an instance. */
    STARTED,
    /** A message took a step of an instance that was there. */
    STEPPED,
    /** A timeout took a step. */
    TIMED_OUT,
    /** One of those steps ended an instance that had not ended before. */
    ENDED,
    /** A message was acked because the workflow says to ignore it. */
    IGNORED,
    /** A message's key had no instance. */
    EARLY,
    /** A message came in a waiting state that has no transition for it. */
    UNEXPECTED,
    /** A message came after its instance had ended, whether or not the workflow provides for that. */
    LATE,
    /** A stored state could not be read. */
    UNREADABLE,
    /** A key function or a transition threw, or gave what cannot be used. */
    FAILED
}
