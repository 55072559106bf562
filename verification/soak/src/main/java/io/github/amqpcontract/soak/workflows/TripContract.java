package io.github.amqpcontract.soak.workflows;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.Workflow;
import java.time.Duration;
import java.util.List;

/**
 * A trip waits for three votes, of which one is sent ahead of its start, and then for a payment that may be declined, come
 * just at the timeout, or never come.
 */
public final class TripContract {
    public record Booked(long trip) {}

    /** The weights of a trip's votes are 1, 2 and 4, so their sum shows any that was lost or counted twice. */
    public record Voted(long trip, int weight) {}

    public record Answer(long trip, boolean paid) {}

    public record Task(long trip, String what) {}

    public sealed interface Trip {}

    public record Voting(int sum) implements Trip {}

    public record Paying(long trip) implements Trip {}

    public record Done() implements Trip {}

    public record Declined() implements Trip {}

    public record Expired() implements Trip {}

    public record Refunded() implements Trip {}

    /** What the payment service does for a trip. */
    enum Payer {
        PROMPT,
        DECLINES,
        SILENT,
        AT_THE_TIMEOUT;

        static Payer of(long trip) {
            return values()[(int) (trip % values().length)];
        }
    }

    static final Duration TIMEOUT = Duration.ofSeconds(1);
    static final Duration HEARTBEAT = Duration.ofSeconds(2);

    /** Its retries outlast any outage that can come between a vote and its start. */
    private static final Retry PATIENT = Retry.ttlBackoff()
            .maxRetries(600)
            .initialDelay(Duration.ofMillis(500))
            .multiplier(1);

    private static final Exchange TRIPS = Exchange.direct("trips");
    private static final Queue STEPS = Queue.quorum("steps").retry(PATIENT).deadLetterQueue();
    private static final Queue TASKS = Queue.quorum("tasks").retry(PATIENT).deadLetterQueue();

    public static final Command<Booked> BOOKED = Command.of(TRIPS, "booked", STEPS, Booked.class);
    public static final Command<Voted> VOTED = Command.of(TRIPS, "voted", STEPS, Voted.class);
    public static final Command<Answer> ANSWER = Command.of(TRIPS, "answer", STEPS, Answer.class);
    public static final Command<Task> TASK = Command.of(TRIPS, "task", TASKS, Task.class);

    static final Workflow<Trip> TRIP = Workflow.of("trip", Trip.class)
            .key(BOOKED, Booked::trip)
            .key(VOTED, Voted::trip)
            .key(ANSWER, Answer::trip)
            .start(
                    BOOKED,
                    booked -> Step.to(new Voting(0))
                            .send(task(booked.trip(), "vote 2"))
                            .send(task(booked.trip(), "vote 4")))
            .on(Voting.class, VOTED, TripContract::count)
            .withoutTimeout(Voting.class)
            .on(
                    Paying.class,
                    ANSWER,
                    (paying, answer) -> answer.paid()
                            ? Step.end(new Done()).send(task(answer.trip(), "print"))
                            : Step.end(new Declined()).send(task(answer.trip(), "release")))
            .onTimeout(Paying.class, paying -> Step.end(new Expired()).send(task(paying.trip(), "release")))
            .on(
                    Expired.class,
                    ANSWER,
                    (expired, late) -> late.paid()
                            ? Step.end(new Refunded()).send(task(late.trip(), "refund"))
                            : Step.end(new Declined()));

    static final Contract CONTRACT = Contract.of(TripContract.class);
    static final List<Queue> QUEUES = List.of(STEPS, TASKS);

    private TripContract() {}

    private static Step<? extends Trip> count(Voting voting, Voted vote) {
        int sum = voting.sum() + vote.weight();
        return sum == 7
                ? Step.to(new Paying(vote.trip()))
                        .send(task(vote.trip(), "pay"))
                        .timeout(TIMEOUT)
                : Step.to(new Voting(sum));
    }

    private static Outgoing<Task> task(long trip, String what) {
        return TASK.message(new Task(trip, what));
    }
}
