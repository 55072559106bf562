package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.soak.check.Checker;
import io.github.amqpcontract.soak.check.Tally;
import io.github.amqpcontract.soak.rig.Child;
import io.github.amqpcontract.soak.rig.Disruption;
import io.github.amqpcontract.soak.rig.Disruptions;
import io.github.amqpcontract.soak.rig.Journal;
import io.github.amqpcontract.soak.rig.Plant;
import io.github.amqpcontract.soak.rig.Rig;
import io.github.amqpcontract.soak.rig.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Two publishers and two workers. Only one worker is ever killed, so that the other's heap shows any leak. */
public final class JobScenario implements Scenario {
    private static final int PUBLISHERS = 2;
    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);

    /** What a call may take beyond its timeout, on a machine that is busy with all of these processes. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final List<Queue> queues =
            Jobs.COMMANDS.stream().map(Command::queue).toList();
    private final List<Child> publishers = new ArrayList<>();
    private final List<Child> workers = new ArrayList<>();
    private final int rate;
    private final Plant plant;

    /** The rate is in jobs a second, from all publishers together. */
    public JobScenario(int rate, Plant plant) {
        this.rate = rate;
        this.plant = plant;
    }

    @Override
    public void start(Rig rig) throws IOException {
        for (int i = 1; i <= 2; i++) {
            workers.add(rig.spawn("worker" + i, JobWorker.class, plant.name()));
        }
        for (int i = 1; i <= PUBLISHERS; i++) {
            publishers.add(rig.spawn(
                    "publisher" + i,
                    JobPublisher.class,
                    Integer.toString(i),
                    Integer.toString(PUBLISHERS),
                    Integer.toString(rate / PUBLISHERS),
                    plant.name()));
        }
    }

    @Override
    public List<Disruption> disruptions(Rig rig) {
        List<Disruption> all = new ArrayList<>(Disruptions.common(rig, names("")));
        all.add(Disruptions.kill("worker-kill", 3, workers.subList(1, workers.size())));
        return all;
    }

    @Override
    public Tally finish(Rig rig) throws Exception {
        for (Child publisher : publishers) {
            publisher.stop();
        }
        List<String> working = new ArrayList<>(names(""));
        queues.forEach(queue -> working.addAll(queue.waitQueueNames()));
        rig.await("the workers to empty " + working, DRAIN_PATIENCE, () -> rig.areEmpty(working));
        for (Child worker : workers) {
            worker.stop();
        }
        try (var journal = new Journal(rig.folder().resolve("dead-letters.journal"))) {
            DeadLetterReader.copy(rig.directUri(), names(".dlq"), journal);
        }
        return Checker.check(rig.folder(), Jobs.PUBLISH_TIMEOUT.plus(GRACE));
    }

    private List<String> names(String suffix) {
        return queues.stream().map(queue -> queue.name() + suffix).toList();
    }
}
