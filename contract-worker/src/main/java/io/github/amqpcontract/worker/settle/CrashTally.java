package io.github.amqpcontract.worker.settle;

/**
 * What the crash notes say of one message.
 *
 * @param crashes how many of its tries began and never ended
 * @param alone whether it ran alone in the last of them
 */
public record CrashTally(int crashes, boolean alone) {
    public static final CrashTally NONE = new CrashTally(0, false);

    /** What is noted before a try, and stays if the try never ends. */
    public CrashTally ifItCrashes(Caution caution) {
        return new CrashTally(crashes + 1, caution.runsAlone());
    }
}
