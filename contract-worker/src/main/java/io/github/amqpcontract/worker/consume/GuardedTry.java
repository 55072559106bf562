package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.CrashTally;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Surrounds a task with what its {@link Caution} calls for: a turn among the process's suspects, and a crash note. */
record GuardedTry(EngineShell shell, CrashNoteQueue notes, SuspectIsolation isolation) {
    private static final Duration FOR_THE_NOTE = Duration.ofSeconds(6);

    /** False if the task has been taken back, or its channel has died, before it could begin. {@link #end} follows either way. */
    boolean begin(HandlerTask<ReceivedMessage> task) {
        if (task.caution().isSuspect()) {
            isolation.takeTurn(task.message(0), shell, task.caution().runsAlone());
        } else {
            isolation.enter();
        }
        if (task.caution() == Caution.NONE) {
            return !Thread.currentThread().isInterrupted() || !shell.ask(engine -> task.isAbandoned());
        }
        // Under the engine's lock, this note cannot follow the one with which the engine takes it back.
        if (shell.ask(engine -> !task.isAbandoned() && note(task))) {
            notes.awaitWritten(FOR_THE_NOTE);
        }
        return shell.ask(engine -> !task.isAbandoned()) && isAnyAlive(task);
    }

    private boolean note(HandlerTask<ReceivedMessage> task) {
        Map<String, CrashTally> tallies = new HashMap<>();
        for (InFlightDelivery<ReceivedMessage> delivery : task.noted()) {
            tallies.put(delivery.message().identity(), delivery.tally().ifItCrashes(delivery.caution()));
        }
        if (!tallies.isEmpty()) {
            notes.write(tallies, () -> isAnyAlive(task));
        }
        return !tallies.isEmpty();
    }

    private static boolean isAnyAlive(HandlerTask<ReceivedMessage> task) {
        return IntStream.range(0, task.size())
                .anyMatch(index -> task.message(index).channel.isAlive());
    }

    void end(HandlerTask<ReceivedMessage> task) {
        if (task.caution().isSuspect()) {
            isolation.endTurn(task.message(0));
        } else {
            isolation.leave();
        }
    }
}
