package io.github.amqpcontract.tools.diff;

/** The one way to change a queue that loses and reorders nothing, in words. */
public final class QueueAdvice {
    private QueueAdvice() {}

    public static String toChange(String queue) {
        return "Declare a queue with a new name that replaces() \"" + queue + "\", deploy it, and run migrate.";
    }

    public static String toRename(String old, String renamed) {
        return "If \"" + renamed + "\" takes over, declare that it replaces() \"" + old
                + "\", deploy it, and run migrate.";
    }
}
