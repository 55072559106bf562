package io.github.amqpcontract.soak.child;

import io.github.amqpcontract.worker.Worker;
import java.util.function.Supplier;

/** Runs a worker, and pauses, resumes and restarts it on command. Owned by the process's main thread. */
public final class WorkerHost {
    private final ChildRuntime runtime;
    private final Supplier<Worker.Builder> builder;
    private final ChildRuntime.CommandHandler otherCommands;
    private Worker worker;

    private WorkerHost(
            ChildRuntime runtime, Supplier<Worker.Builder> builder, ChildRuntime.CommandHandler otherCommands)
            throws InterruptedException {
        this.runtime = runtime;
        this.builder = builder;
        this.otherCommands = otherCommands;
        worker = runtime.persistently(builder.get()::start);
    }

    /** Returns once the process has been told to stop and the worker has closed. */
    public static void run(ChildRuntime runtime, Worker.Builder builder, ChildRuntime.CommandHandler otherCommands)
            throws InterruptedException {
        run(runtime, () -> builder, otherCommands);
    }

    /** The same, with a builder that may differ at each restart. */
    public static void run(
            ChildRuntime runtime, Supplier<Worker.Builder> builder, ChildRuntime.CommandHandler otherCommands)
            throws InterruptedException {
        var host = new WorkerHost(runtime, builder, otherCommands);
        runtime.obeyUntilStopped(host::obey);
        host.worker.close();
    }

    private void obey(ChildCommand command) throws InterruptedException {
        switch (command) {
            case PAUSE -> worker.pause();
            case RESUME -> worker.resume();
            case RESTART -> {
                worker.close();
                worker = runtime.persistently(builder.get()::start);
            }
            default -> otherCommands.obey(command);
        }
    }
}
