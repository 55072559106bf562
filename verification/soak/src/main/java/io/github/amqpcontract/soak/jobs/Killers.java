package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.JournalWriter;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.worker.Settlement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Sends jobs that halt their worker, to each troubled queue in turn, and starts that worker again as a supervisor would.
 * Owned by the soak's main thread.
 */
final class Killers {
    /** Twice what the library says that it needs. */
    private static final int MOST_CRASHES = 24;

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** A key that healthy jobs have too, which must keep their order around the killer. */
    private static final String KEY = "publisher1.0";

    private final SoakEnvironment environment;
    private final ChildProcess victim;
    private final ChildProcess spared;
    private final List<Command<Job>> round = new ArrayList<>();

    /** Killers count down from zero, since the publishers count up. */
    private int number;

    /** The spared worker is paused while a killer is at large, so that its heap still shows any leak. */
    Killers(SoakEnvironment environment, ChildProcess victim, ChildProcess spared) {
        this.environment = environment;
        this.victim = victim;
        this.spared = spared;
    }

    /** Called in a worker's process, to tell the soak of a job that has been dead-lettered for crashes. */
    static void announceIfCaught(Settlement settlement, Path folder) {
        if (settlement.failureKind().equals(JobBehaviour.HALT.failureKind())) {
            try {
                Files.writeString(marker(folder, settlement.raw().messageId().orElseThrow()), "");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static Path marker(Path folder, String id) {
        return folder.resolve("job" + id + ".caught");
    }

    void strike(Random random) throws IOException, InterruptedException {
        if (round.isEmpty()) {
            round.addAll(JobContract.TROUBLED);
        }
        Command<Job> target = round.remove(random.nextInt(round.size()));
        // An ambiguous publish would leave a killer that might arrive when nobody supervises.
        environment.nodes().forEach(Node::start);
        environment.awaitTraffic(PATIENCE);
        spared.command(ChildCommand.PAUSE);
        Job killer = Job.of(--number, JobBehaviour.HALT, KEY, "");
        try (var journal = new JournalWriter(environment.folder().resolve("killers.journal"))) {
            send(target, killer, journal);
            int crashes = supervise(killer, journal);
            System.err.println("A killer on " + target.queue().name() + " was caught after " + crashes + " crashes.");
        }
        // Only a clean close makes sure that the killer's ack has reached its queue.
        victim.command(ChildCommand.RESTART);
        spared.command(ChildCommand.RESUME);
    }

    private void send(Command<Job> target, Job killer, JournalWriter journal) {
        try (Client client = Client.builder(JobContract.CONTRACT)
                .uri(environment.directUri())
                .topology(TopologyMode.NONE)
                .publishTimeout(PATIENCE)
                .connect()
                .getOrThrow()) {
            journal.write("may-die " + killer.id() + " "
                    + killer.behaviour().failureKind().orElseThrow());
            journal.write("sent " + killer.id() + " " + target.queue().name() + " " + KEY + " " + System.nanoTime());
            client.publish(target, killer).getOrThrow();
            journal.write("ok " + killer.id() + " 0");
        }
    }

    /** Each crash is a fault of its own in the journal, since each can lose acks. */
    private int supervise(Job killer, JournalWriter journal) throws IOException, InterruptedException {
        int crashes = 0;
        long started = System.nanoTime();
        while (!Files.exists(marker(environment.folder(), killer.id()))) {
            long now = System.nanoTime();
            if (victim.restartIfHalted()) {
                journal.write("fault " + started + " " + now);
                started = now;
                crashes++;
            }
            if (crashes > MOST_CRASHES || now - started > PATIENCE.toNanos()) {
                throw new IllegalStateException(
                        "Job " + killer.id() + " was not dead-lettered as crashed, after " + crashes + " crashes.");
            }
            Thread.sleep(20);
        }
        return crashes;
    }
}
