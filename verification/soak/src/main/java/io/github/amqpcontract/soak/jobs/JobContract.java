package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import java.time.Duration;
import java.util.List;

/** The contract: a queue for each way to retry, and one for each other feature of the worker. */
public final class JobContract {
    /**
     * A numbered piece of work.
     *
     * @param key jobs with one key must run in order
     * @param sentMillis the epoch millisecond of its publish
     */
    public record Job(
            @MessageId String id, int number, JobBehaviour behaviour, String key, long sentMillis, String padding) {
        static Job of(int number, JobBehaviour behaviour, String key, String padding) {
            return new Job(Integer.toString(number), number, behaviour, key, System.currentTimeMillis(), padding);
        }
    }

    /** The RPC's reply. */
    public record Receipt(int number) {}

    /** The RPC's declared error. */
    public record Declined(int number) {}

    private static final Exchange JOBS = Exchange.topic("jobs");
    private static final Retry QUICKLY = Retry.ttlBackoff().maxRetries(2).initialDelay(Duration.ofMillis(20));

    static final Command<Job> WITH_BACKOFF =
            command(Queue.quorum("backoff").retry(QUICKLY.initialDelay(Duration.ofMillis(100))));
    static final Command<Job> WITH_REQUEUE = command(Queue.quorum("requeue").retry(Retry.immediateRequeue()));
    static final Command<Job> ORDERED =
            command(Queue.quorum("ordered").singleActiveConsumer().retry(QUICKLY));

    /** Its single active consumer has to bear a whole burst alone. */
    static final Command<Job> LARGE =
            command(Queue.quorum("large").singleActiveConsumer().retry(QUICKLY));

    static final Command<Job> STREAMED = command(Queue.stream("stream").retry(QUICKLY));
    /** A healthy job may be tried in several outages that are too short to open a breaker. */
    private static final Retry OFTEN = Retry.immediateRequeue().maxRetries(30);

    static final Command<Job> DELAYED =
            command(Queue.quorum("delayed").retry(QUICKLY)).delayable(Duration.ofSeconds(2));
    static final Command<Job> BATCHED = command(Queue.quorum("batched").retry(Retry.immediateRequeue()));
    static final Command<Job> CLASSIC = command(Queue.classic("classic").retry(Retry.immediateRequeue()));
    static final Command<Job> GUARDED = command(Queue.quorum("guarded").retry(OFTEN));
    static final Command<Job> PARTITIONED =
            command(Queue.quorum("partitioned").partitions(4).retry(QUICKLY)).partitionedBy("key");
    static final Subscription<Job> BROADCAST = Event.of(JOBS, "job.broadcast", Job.class)
            .consumedBy(Queue.perInstance("broadcast").retry(QUICKLY));

    static final Rpc<Job, Receipt, Declined> CALLED =
            Rpc.of(Queue.quorum("calls").retry(QUICKLY).deadLetterQueue(), Job.class, Receipt.class, Declined.class);

    static final Contract CONTRACT = Contract.of(
            WITH_BACKOFF,
            WITH_REQUEUE,
            ORDERED,
            LARGE,
            STREAMED,
            DELAYED,
            BATCHED,
            GUARDED,
            PARTITIONED,
            CLASSIC,
            BROADCAST,
            CALLED);
    static final List<Command<Job>> COMMANDS = List.of(
            WITH_BACKOFF,
            WITH_REQUEUE,
            ORDERED,
            LARGE,
            STREAMED,
            DELAYED,
            BATCHED,
            GUARDED,
            PARTITIONED,
            CLASSIC,
            CALLED.requests());

    /** The queues that meet long waits, and jobs that halt their worker. */
    static final List<Command<Job>> TROUBLED = List.of(ORDERED, PARTITIONED, BATCHED, CLASSIC);

    /** The journals' word for no key, and for the consumers of a queue taken together. */
    static final String NONE = "-";

    static final Duration HEARTBEAT = Duration.ofSeconds(2);

    /** For a publish or a call. */
    static final Duration TIMEOUT = Duration.ofSeconds(4);

    private JobContract() {}

    /** How long a job on the delayed queue has to wait. */
    static Duration delayOf(Job job) {
        return Duration.ofMillis(1 + job.number() % 1_999);
    }

    private static Command<Job> command(Queue queue) {
        return Command.of(JOBS, "job." + queue.name(), queue.deadLetterQueue(), Job.class);
    }
}
