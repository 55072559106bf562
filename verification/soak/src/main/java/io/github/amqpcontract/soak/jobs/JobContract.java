package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import java.time.Duration;
import java.util.List;

/** The contract: a quorum queue for each way to retry. */
public final class JobContract {
    public record Job(@MessageId String id, int number, String padding) {}

    private static final Exchange JOBS = Exchange.topic("jobs");

    public static final Command<Job> WITH_BACKOFF =
            command("backoff", Retry.ttlBackoff().maxRetries(2).initialDelay(Duration.ofMillis(100)));
    public static final Command<Job> WITH_REQUEUE = command("requeue", Retry.immediateRequeue());

    static final List<Command<Job>> COMMANDS = List.of(WITH_BACKOFF, WITH_REQUEUE);
    static final Contract CONTRACT = Contract.of(WITH_BACKOFF, WITH_REQUEUE);

    static final Duration HEARTBEAT = Duration.ofSeconds(2);
    static final Duration PUBLISH_TIMEOUT = Duration.ofSeconds(4);

    private JobContract() {}

    private static Command<Job> command(String name, Retry retry) {
        return Command.of(JOBS, "job." + name, Queue.quorum(name).retry(retry).deadLetterQueue(), Job.class);
    }
}
