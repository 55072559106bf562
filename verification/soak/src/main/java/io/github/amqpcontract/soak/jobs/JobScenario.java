package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.soak.check.JournalChecker;
import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.JournalWriter;
import io.github.amqpcontract.soak.environment.ChildProcess;
import io.github.amqpcontract.soak.environment.CommonFaults;
import io.github.amqpcontract.soak.environment.FaultKind;
import io.github.amqpcontract.soak.environment.SoakEnvironment;
import io.github.amqpcontract.soak.environment.SoakScenario;
import io.github.amqpcontract.soak.environment.WorkerOperations;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Two publishers of small jobs, one of large jobs, and two workers. Only one worker is ever killed, so that the other's
 * heap shows any leak.
 */
public final class JobScenario implements SoakScenario {
    private static final int SMALL_PUBLISHERS = 2;
    private static final int WORKERS = 2;
    private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(4);

    /** More than the 21 deliveries that RabbitMQ's default delivery limit allows a message. */
    private static final int HANDOVERS = 26;

    /** A worker hands back what has waited for half of the ack timeout, so this is time for as many hand-backs. */
    private static final Duration LONG_WAIT =
            JobWorker.SCALED_ACK_TIMEOUT.dividedBy(2).multipliedBy(HANDOVERS);

    /** What a call may take beyond its timeout, on a machine that is busy with all of these processes. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final List<Queue> queues =
            JobContract.COMMANDS.stream().map(Command::queue).toList();
    private final List<Queue> workQueues = queues.stream()
            .filter(queue -> !queue.isStream())
            .flatMap(queue -> queue.partitions().isEmpty() ? Stream.of(queue) : queue.partitions().stream())
            .toList();
    private final List<Queue> delayQueues =
            JobContract.CONTRACT.check().getOrThrow().delayQueues(JobContract.DELAYED);

    /** The last one sends the large jobs. */
    private final List<ChildProcess> publishers = new ArrayList<>();

    private final List<ChildProcess> workers = new ArrayList<>();
    private final WorkerOperations operations = new WorkerOperations(workers);
    private final int rate;

    /** The rate is in small jobs a second, from all publishers together. */
    public JobScenario(int rate) {
        this.rate = rate;
    }

    @Override
    public void start(SoakEnvironment environment) throws IOException {
        for (int i = 1; i <= WORKERS; i++) {
            workers.add(environment.spawn("worker" + i, JobWorker.class));
        }
        String step = Integer.toString(SMALL_PUBLISHERS + 1);
        for (int i = 1; i <= SMALL_PUBLISHERS; i++) {
            publishers.add(environment.spawn(
                    "publisher" + i,
                    JobPublisher.class,
                    Integer.toString(i),
                    step,
                    Integer.toString(rate / SMALL_PUBLISHERS)));
        }
        publishers.add(environment.spawn("large", LargeJobPublisher.class, step, step));
    }

    @Override
    public List<FaultKind> faults(SoakEnvironment environment) {
        List<FaultKind> all = new ArrayList<>(CommonFaults.of(
                environment,
                names(
                        Stream.concat(workQueues.stream(), delayQueues.stream())
                                .filter(queue -> queue.type().equals("quorum"))
                                .toList(),
                        "")));
        all.add(CommonFaults.kill("worker-kill", 3, workers.subList(1, workers.size())));
        all.addAll(operations.faults());
        all.add(FaultKind.graceful("handovers", 1, this::handOverRepeatedly));
        all.add(FaultKind.graceful("large-backlog", 1, random -> buildLargeBacklog()));
        all.add(FaultKind.graceful("outage", 1, this::failDownstream));
        all.add(FaultKind.graceful("long-backlog", 1, random -> waitLong(ChildCommand.CRAWL)));
        all.add(FaultKind.graceful("long-outage", 1, random -> waitLong(ChildCommand.BREAK_DOWN)));
        all.add(FaultKind.abrupt("killer", 1, new Killers(environment, workers.get(1), workers.get(0))::strike));
        return all;
    }

    @Override
    public SoakOutcome finish(SoakEnvironment environment) throws Exception {
        for (ChildProcess publisher : publishers) {
            publisher.stop();
        }
        List<String> working = new ArrayList<>(names(workQueues, ""));
        workQueues.forEach(queue -> working.addAll(queue.waitQueueNames()));
        working.addAll(names(delayQueues, ""));
        environment.await("the workers to empty " + working, DRAIN_PATIENCE, () -> environment.areEmpty(working));
        awaitEndOfStream(environment);
        for (ChildProcess worker : workers) {
            worker.stop();
        }
        try (var journal = new JournalWriter(environment.folder().resolve("queues.journal"))) {
            queues.forEach(queue -> journal.write(rules(queue)));
            // A per-instance queue may miss messages, so no reader has to have any of them.
            journal.write("queue " + JobContract.BROADCAST.queue().name() + " 0");
            DeadLetterReader.copy(environment, names(queues, ".dlq"), journal);
        }
        return JournalChecker.check(environment.folder(), JobContract.TIMEOUT.plus(GRACE));
    }

    /** Passes the ordered queue back and forth while its handlers make little or no headway. */
    private void handOverRepeatedly(Random random) throws IOException, InterruptedException {
        ChildCommand pace = random.nextBoolean() ? ChildCommand.WORK_SLOWLY : ChildCommand.POSTPONE_WORK;
        List<ChildCommand> handover =
                random.nextBoolean() ? List.of(ChildCommand.PAUSE, ChildCommand.RESUME) : List.of(ChildCommand.RESTART);
        System.err.println("Handing over " + HANDOVERS + " times by " + handover + ", under " + pace + ".");
        operations.commandAll(pace);
        Thread.sleep(1500);
        for (int i = 0; i < HANDOVERS; i++) {
            for (ChildCommand command : handover) {
                workers.get(i % WORKERS).command(command);
            }
            // Time for the other worker to take over and receive its prefetch.
            Thread.sleep(50);
        }
        operations.commandAll(ChildCommand.WORK_NORMALLY);
    }

    private void failDownstream(Random random) throws IOException, InterruptedException {
        operations.commandAll(ChildCommand.FAIL_WORK);
        Thread.sleep(random.nextInt(500, 2000));
        operations.commandAll(ChildCommand.WORK_NORMALLY);
    }

    private void waitLong(ChildCommand trouble) throws IOException, InterruptedException {
        restartWith(ChildCommand.SCALE_TIME);
        operations.commandAll(trouble);
        Thread.sleep(LONG_WAIT.toMillis());
        operations.commandAll(ChildCommand.WORK_NORMALLY);
        restartWith(ChildCommand.USE_REAL_TIME);
    }

    private void restartWith(ChildCommand time) throws IOException, InterruptedException {
        operations.commandAll(time);
        operations.commandAll(ChildCommand.RESTART);
    }

    private void buildLargeBacklog() throws IOException, InterruptedException {
        operations.commandAll(ChildCommand.PAUSE);
        publishers.get(SMALL_PUBLISHERS).command(ChildCommand.SEND_BURST);
        operations.commandAll(ChildCommand.RESUME);
    }

    private void awaitEndOfStream(SoakEnvironment environment) throws InterruptedException {
        try (Client client = Client.builder(JobContract.CONTRACT)
                .uri(environment.directUri())
                .connect()
                .getOrThrow()) {
            client.publish(JobContract.STREAMED, Job.of(0, JobBehaviour.END_STREAM, JobContract.NONE, ""))
                    .getOrThrow();
        }
        for (ChildProcess worker : workers) {
            environment.await(
                    worker.name() + " to reach the end of the stream",
                    DRAIN_PATIENCE,
                    () -> Files.exists(JobHandlers.endOfStreamMarker(environment.folder(), worker.name())));
        }
    }

    /**
     * A fault can lose the ack of each message that a worker holds, and the confirm of a copy that it made of it. A
     * stream's reader keeps its place, so it can repeat only the job that it was working on.
     */
    private String rules(Queue queue) {
        List<String> readers =
                queue.isStream() ? workers.stream().map(ChildProcess::name).toList() : List.of(JobContract.NONE);
        int repeatsPerFault = WORKERS * (queue.isStream() ? 1 : 2 * JobWorker.PREFETCH);
        return "queue " + queue.name() + " " + repeatsPerFault + " " + String.join(" ", readers);
    }

    private static List<String> names(List<Queue> queues, String suffix) {
        return queues.stream().map(queue -> queue.name() + suffix).toList();
    }
}
