package io.github.amqpcontract.soak.environment;

import io.github.amqpcontract.soak.child.ChildCommand;
import java.io.IOException;
import java.util.List;
import java.util.Random;

/** What operators do to a scenario's workers on purpose. */
public final class WorkerOperations {
    private final List<ChildProcess> workers;

    /** The first worker's JVM is never ended, so that its heap shows any leak. */
    public WorkerOperations(List<ChildProcess> workers) {
        this.workers = workers;
    }

    /** The rolling restart and the pause. */
    public List<FaultKind> faults() {
        return List.of(
                FaultKind.graceful("restart", 1, random -> restartInTurn()),
                FaultKind.graceful("pause", 2, this::pause));
    }

    /** Gives each worker the command, one after the other. */
    public void commandAll(ChildCommand command) throws IOException, InterruptedException {
        command(workers, command);
    }

    private void restartInTurn() throws IOException, InterruptedException {
        workers.get(0).command(ChildCommand.RESTART);
        for (ChildProcess worker : workers.subList(1, workers.size())) {
            worker.stop();
            worker.start();
            worker.command(ChildCommand.PING);
        }
    }

    /** One worker, or one time in four all of them. */
    private void pause(Random random) throws IOException, InterruptedException {
        List<ChildProcess> paused =
                random.nextInt(4) == 0 ? workers : List.of(workers.get(random.nextInt(workers.size())));
        command(paused, ChildCommand.PAUSE);
        Thread.sleep(random.nextInt(1000));
        command(paused, ChildCommand.RESUME);
    }

    private static void command(List<ChildProcess> workers, ChildCommand command)
            throws IOException, InterruptedException {
        for (ChildProcess worker : workers) {
            worker.command(command);
        }
    }
}
