package io.github.amqpcontract.soak.jobs;

import static io.github.amqpcontract.soak.jobs.JobContract.NONE;
import static io.github.amqpcontract.soak.jobs.JobContract.ORDERED;
import static io.github.amqpcontract.soak.jobs.JobContract.STREAMED;
import static io.github.amqpcontract.soak.jobs.JobContract.WITH_BACKOFF;
import static io.github.amqpcontract.soak.jobs.JobContract.WITH_REQUEUE;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** A process that sends small numbered jobs at a steady rate. */
final class JobPublisher {
    private static final String PADDING = "x".repeat(150);
    private static final long LONGEST_CATCH_UP_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long PAUSE_NANOS = Duration.ofMillis(10).toNanos();
    private static final int KEYS = 16;

    private final ChildRuntime runtime;
    private final JournalledClient client;

    private JobPublisher(ChildRuntime runtime, int rate) throws InterruptedException {
        this.runtime = runtime;
        // A publish that times out makes room for another. With room for only half a second's jobs, a broker that has
        // fallen behind is offered an eighth of the rate, and can catch up.
        client = new JournalledClient(runtime, rate / 2);
    }

    /** Arguments: the first job's number, the step to the next, jobs a second. */
    public static void main(String[] arguments) throws InterruptedException {
        int rate = Integer.parseInt(arguments[2]);
        new JobPublisher(new ChildRuntime(), rate)
                .run(
                        Integer.parseInt(arguments[0]),
                        Integer.parseInt(arguments[1]),
                        Duration.ofSeconds(1).toNanos() / rate);
    }

    private void run(int first, int step, long intervalNanos) throws InterruptedException {
        List<IntConsumer> turns = new ArrayList<>();
        turns.addAll(Collections.nCopies(4, inAnyOrder(WITH_BACKOFF, JobBehaviour::of)));
        turns.addAll(Collections.nCopies(3, inAnyOrder(WITH_REQUEUE, JobBehaviour::of)));
        turns.addAll(Collections.nCopies(2, inAnyOrder(JobContract.CLASSIC, JobBehaviour::of)));
        turns.addAll(Collections.nCopies(2, inAnyOrder(JobContract.BATCHED, JobBehaviour::of)));
        turns.addAll(Collections.nCopies(2, inKeyOrder(JobContract.PARTITIONED, JobBehaviour::of)));
        turns.add(inAnyOrder(JobContract.DELAYED, JobBehaviour::of));
        turns.add(inAnyOrder(JobContract.GUARDED, JobBehaviour::healthy));
        turns.add(inAnyOrder(JobContract.BROADCAST, JobBehaviour::healthy));
        turns.addAll(Collections.nCopies(2, inKeyOrder(ORDERED, JobBehaviour::of)));
        // A dead letter does not say which of a stream's readers gave up on it.
        turns.add(inKeyOrder(STREAMED, JobBehaviour::healthy));
        turns.add(calls());

        long due = System.nanoTime();
        for (int count = 0; !runtime.isStopping(); count++) {
            due = Math.max(due + intervalNanos, System.nanoTime() - LONGEST_CATCH_UP_NANOS);
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            turns.get(count % turns.size()).accept(first + count * step);
        }
        client.close();
    }

    private IntConsumer inAnyOrder(Source<Job> source, IntFunction<JobBehaviour> behaviour) {
        ProgressMeter meter = runtime.meter();
        return number -> {
            Job job = Job.of(number, behaviour.apply(number), NONE, PADDING);
            Outgoing<Job> message = source.route().message(job);
            var unused = metered(
                    meter,
                    job,
                    client.publish(
                            source,
                            source.equals(JobContract.DELAYED) ? message.delay(JobContract.delayOf(job)) : message));
        };
    }

    /**
     * A key's next job is sent only once its last has been answered, so confirmed jobs stand in the queue in the order of
     * their numbers. While every key is waiting, the turn passes.
     */
    private IntConsumer inKeyOrder(Command<Job> command, IntFunction<JobBehaviour> behaviour) {
        ProgressMeter meter = runtime.meter();
        Deque<String> freeKeys = new ConcurrentLinkedDeque<>();
        for (int i = 0; i < KEYS; i++) {
            freeKeys.add(runtime.name() + "." + i);
        }
        return number -> {
            String key = freeKeys.poll();
            if (key != null) {
                Job job = Job.of(number, behaviour.apply(number), key, PADDING);
                var unused = metered(meter, job, client.publish(command, command.message(job)))
                        .thenRun(() -> release(key, freeKeys));
            }
        };
    }

    /** Most keys are used again at once, since only jobs that follow each other closely can change places. */
    private static void release(String key, Deque<String> freeKeys) {
        if (ThreadLocalRandom.current().nextInt(4) == 0) {
            freeKeys.addLast(key);
        } else {
            freeKeys.addFirst(key);
        }
    }

    private IntConsumer calls() {
        ProgressMeter meter = runtime.meter();
        return number -> {
            Job job = Job.of(number, JobBehaviour.healthy(number), NONE, PADDING);
            var unused = metered(meter, job, client.call(job));
        };
    }

    private static CompletableFuture<Void> metered(ProgressMeter meter, Job job, CompletableFuture<Boolean> wentWell) {
        return wentWell.thenAccept(ok -> {
            if (ok) {
                meter.succeeded(job.sentMillis());
            }
        });
    }
}
