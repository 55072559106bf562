package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.settle.PublishResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One run of a scenario under a schedule. Each number of the schedule picks the next step or a fault. When they are used up
 * the faults stop, and then every message has to reach its end and every worker has to drain.
 */
final class Simulation {
    private static final int MOST_STEPS_TO_FINISH = 500_000;
    private static final long LONGEST_TAKEOVER = Duration.ofSeconds(15).toNanos();
    private static final long LONGEST_STILL = Duration.ofSeconds(40).toNanos();

    final Scenario scenario;
    final Scheduler scheduler;
    final List<ModelQueue> queues;

    /** The latest crash note about each message. */
    final Map<String, CrashTally> notes = new HashMap<>();

    final List<ModelMessage> messages;

    /** For what the schedule does not choose, such as the length of a backoff. */
    final SplittableRandom jitter;

    private final List<ModelWorker> workers = new ArrayList<>();
    private final List<ModelWorker> ended = new ArrayList<>();
    long faultsStoppedAt = Long.MAX_VALUE;
    private long looksWellSince;
    private boolean faults = true;
    private int hardFaults;
    private int cutOffs;
    private int refusedThreads;
    private PublishResult nextPublish = PublishResult.CONFIRMED;

    Simulation(Scenario scenario, List<String> trace) {
        this.scenario = scenario;
        this.scheduler = new Scheduler(trace);
        this.queues = Stream.generate(() -> new ModelQueue(scenario, scheduler, this::mayHaveStarvedMessages))
                .limit(scenario.partitions())
                .toList();
        this.messages = scenario.messages().stream().map(ModelMessage::new).toList();
        this.jitter = new SplittableRandom(~scenario.seed());
    }

    static int[] schedule(Scenario scenario) {
        return new SplittableRandom(scenario.seed())
                .split()
                .ints(scenario.steps(), 0, Integer.MAX_VALUE)
                .toArray();
    }

    /** Throws a {@link Violation} at the first step that breaks a promise. */
    void run(int[] schedule) {
        Scheduler.Line producer = scheduler.new Line();
        int backlog = jitter.nextInt(messages.size() + 1);
        for (ModelMessage message : messages) {
            Runnable publish = () -> queueOf(message).enqueue(new ModelQueue.Entry(message, 0, false));
            if (message.plan.id() < backlog) {
                publish.run();
            } else {
                producer.add("published", message, publish);
            }
        }
        for (int i = 0; i < scenario.workers(); i++) {
            workers.add(start());
        }
        for (int choice : schedule) {
            if (choice % 100
                    < (switch (scenario.disturbance()) {
                        case CALM -> 99;
                        case MIXED -> 90;
                        default -> 80;
                    })) {
                scheduler.step(choice / 100, true);
            } else {
                disturb(choice / 100);
            }
            afterStep(true);
        }
        finish();
    }

    private void finish() {
        faults = false;
        faultsStoppedAt = scheduler.now();
        scheduler.note("the faults stop", "");
        for (ModelWorker worker : workers) {
            worker.effectsBeforeError = -1;
            worker.pause(false);
        }
        runUntilQuiet(true);
        for (ModelMessage message : messages) {
            Violation.unless(
                    message.handled || message.dead || (message.givenUp && isDropped()),
                    "never reached its end",
                    message);
        }
        queues.forEach(queue ->
                Violation.unless(queue.isEmpty(), "messages were left in the queue or unacked", queue.ready()));
        workers.forEach(ModelWorker::drain);
        runUntilQuiet(false);
        ended.addAll(workers);
        ended.forEach(ModelWorker::checkNothingIsLeft);
    }

    /** A stream takes only acks, so nothing on the broker marks a message that it drops. */
    private boolean isDropped() {
        return scenario.queue().isStream();
    }

    private void runUntilQuiet(boolean replaceWorkers) {
        int steps = 0;
        do {
            afterStep(replaceWorkers);
            Violation.unless(steps++ < MOST_STEPS_TO_FINISH, "it never came to rest", steps);
        } while (scheduler.step(jitter.nextInt(Integer.MAX_VALUE), false));
    }

    ModelQueue queueOf(ModelMessage message) {
        return queues.get(message.plan.key() % queues.size());
    }

    private void checkForStalls() {
        long now = scheduler.now();
        boolean looksWell = workers.size() == 1
                && scenario.policy().flow().rate() == null
                && workers.get(0).looksWell();
        looksWellSince = looksWell ? Math.min(looksWellSince, now) : Long.MAX_VALUE;
        for (ModelQueue queue : queues) {
            Violation.unless(
                    now - Math.max(queue.blockedSince, faultsStoppedAt) < LONGEST_TAKEOVER || scenario.hasOldLimit(),
                    "an outranked consumer did not let go",
                    now);
            Violation.unless(
                    queue.ready() == 0 || now - Math.max(queue.movedAt, looksWellSince) <= LONGEST_STILL,
                    "a queue stood still while the worker looked well",
                    now);
        }
    }

    private void afterStep(boolean replaceWorkers) {
        checkForStalls();
        for (int i = 0; i < workers.size(); i++) {
            workers.get(i).checkBounds();
            if (replaceWorkers && workers.get(i).hasEnded()) {
                ended.add(workers.get(i));
                workers.set(i, start());
            }
        }
    }

    private ModelWorker start() {
        ModelWorker worker = new ModelWorker(this, "w" + (ended.size() + workers.size()));
        scheduler.note("starts:", worker);
        worker.pause(false);
        return worker;
    }

    private void disturb(int choice) {
        ModelWorker worker = workers.get(choice % workers.size());
        int roll = choice / 2 % 100;
        int detail = choice / 200;
        Scenario.Disturbance usual = scenario.disturbance() == Scenario.Disturbance.MIXED
                ? List.of(Scenario.Disturbance.PAUSES, Scenario.Disturbance.RESTARTS, Scenario.Disturbance.CUT_OFFS)
                        .get(detail % 3)
                : scenario.disturbance();
        if (roll < (scenario.disturbance() == Scenario.Disturbance.MIXED ? 25 : 2)) {
            hardFault(worker, detail);
        } else if (roll < 30) {
            scheduler.note("a shortage in", worker);
            refusedThreads += detail % 4 == 0 ? 1 : 0;
            if (detail % 4 == 1) {
                worker.competeForRoom();
            }
        } else if (usual == Scenario.Disturbance.PAUSES) {
            scheduler.note(worker.paused ? "resume" : "pause", worker);
            worker.pause(!worker.paused);
        } else if (!worker.draining) {
            scheduler.note("drain", worker);
            worker.drain();
            if (usual == Scenario.Disturbance.CUT_OFFS) {
                cutOff(worker);
            }
        } else if (detail % 8 == 0) {
            cutOff(worker);
        }
    }

    private void cutOff(ModelWorker worker) {
        if (!worker.cutOff) {
            scheduler.note("the drain runs out in", worker);
            cutOffs++;
            worker.cutOff();
        }
    }

    private void hardFault(ModelWorker worker, int detail) {
        if (hardFaults++ >= Scenario.HARD_FAULTS) {
            return;
        }
        switch (detail % 7) {
            case 0, 1 -> {
                // A new process cannot know that the broker still counts the last one's consumer.
                boolean mayLag = !scenario.keepsOrder()
                        || scenario.singleActive()
                        || scenario.disturbance() == Scenario.Disturbance.PAUSES;
                scheduler.note("loses its channel:", worker);
                worker.loseChannel(
                        mayLag
                                        && !scenario.queue().isStream()
                                        && messages.stream().noneMatch(ModelMessage::kills)
                                ? detail % 2 * 1_000_000_000L
                                : 0);
            }
            case 2 -> {
                scheduler.note("kill -9", worker);
                worker.kill();
            }
            case 3 -> worker.effectsBeforeError = worker.cutOff ? -1 : detail / 7 % 6;
            case 4 -> {
                if (worker.cutOff) {
                    scheduler.note("waits for the broker no longer:", worker);
                    worker.tell(QueueEngine::closeNow);
                }
            }
            default ->
                nextPublish = List.of(PublishResult.QUEUE_FULL, PublishResult.IMPOSSIBLE, PublishResult.FAILED)
                        .get(detail / 7 % 3);
        }
    }

    /** Only a high limit and crash notes together let a message go back any number of times. */
    boolean mayHaveStarvedMessages() {
        return scenario.mayStarveOrderedMessages() || (scenario.policy().keyed() && cutOffs >= 5);
    }

    boolean hadHardFault() {
        return hardFaults > 0;
    }

    boolean hasFaults() {
        return faults;
    }

    boolean refusesThread() {
        boolean refuses = faults && refusedThreads > 0;
        refusedThreads -= refuses ? 1 : 0;
        return refuses;
    }

    PublishResult nextPublishResult() {
        PublishResult result = nextPublish;
        nextPublish = PublishResult.CONFIRMED;
        return result;
    }
}
