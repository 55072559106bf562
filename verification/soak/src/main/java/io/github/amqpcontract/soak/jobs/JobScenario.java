package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.soak.check.JournalChecker;
import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.CommonFaults;
import io.github.amqpcontract.soak.environment.FaultKind;
import io.github.amqpcontract.soak.environment.JournalWriter;
import io.github.amqpcontract.soak.environment.PlantedBug;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.environment.SoakScenario;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Two publishers and two workers. Only one worker is ever killed, so that the other's heap shows any leak. */
public final class JobScenario implements SoakScenario {
    private static final int PUBLISHERS = 2;
    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);

    /** What a call may take beyond its timeout, on a machine that is busy with all of these processes. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final List<Queue> queues =
            JobContract.COMMANDS.stream().map(Command::queue).toList();
    private final List<ChildProcess> publishers = new ArrayList<>();
    private final List<ChildProcess> workers = new ArrayList<>();
    private final int rate;
    private final PlantedBug plant;

    /** The rate is in jobs a second, from all publishers together. */
    public JobScenario(int rate, PlantedBug plant) {
        this.rate = rate;
        this.plant = plant;
    }

    @Override
    public void start(SoakEnvironment environment) throws IOException {
        for (int i = 1; i <= 2; i++) {
            workers.add(environment.spawn("worker" + i, JobWorker.class, plant.name()));
        }
        for (int i = 1; i <= PUBLISHERS; i++) {
            publishers.add(environment.spawn(
                    "publisher" + i,
                    JobPublisher.class,
                    Integer.toString(i),
                    Integer.toString(PUBLISHERS),
                    Integer.toString(rate / PUBLISHERS),
                    plant.name()));
        }
    }

    @Override
    public List<FaultKind> disruptions(SoakEnvironment environment) {
        List<FaultKind> all = new ArrayList<>(CommonFaults.common(environment, names("")));
        all.add(CommonFaults.kill("worker-kill", 3, workers.subList(1, workers.size())));
        return all;
    }

    @Override
    public SoakOutcome finish(SoakEnvironment environment) throws Exception {
        for (ChildProcess publisher : publishers) {
            publisher.stop();
        }
        List<String> working = new ArrayList<>(names(""));
        queues.forEach(queue -> working.addAll(queue.waitQueueNames()));
        environment.await("the workers to empty " + working, DRAIN_PATIENCE, () -> environment.areEmpty(working));
        for (ChildProcess worker : workers) {
            worker.stop();
        }
        try (var journal = new JournalWriter(environment.folder().resolve("dead-letters.journal"))) {
            DeadLetterReader.copy(environment.directUri(), names(".dlq"), journal);
        }
        return JournalChecker.check(environment.folder(), JobContract.PUBLISH_TIMEOUT.plus(GRACE));
    }

    private List<String> names(String suffix) {
        return queues.stream().map(queue -> queue.name() + suffix).toList();
    }
}
