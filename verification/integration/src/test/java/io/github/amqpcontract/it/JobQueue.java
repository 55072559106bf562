package io.github.amqpcontract.it;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.constraints.Min;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A contract of one command on one queue. */
record JobQueue(Queue queue, Command<JobQueue.Job> jobs, Contract contract) {
    public record Job(@Min(0) int number, String text) {}

    static final Exchange EXCHANGE = Exchange.topic("work");

    static JobQueue on(Queue queue) {
        Command<Job> jobs = Command.of(EXCHANGE, "job." + queue.name(), queue, Job.class);
        return new JobQueue(queue, jobs, Contract.of(jobs));
    }

    /** The quorum queue {@code q}, with {@code q.dlq}. */
    static JobQueue quorum() {
        return retrying(Retry.none());
    }

    static JobQueue retrying(Retry retry) {
        return on(Queue.quorum("q").retry(retry).deadLetterQueue());
    }

    static Queue ofType(String type) {
        return type.equals("quorum") ? Queue.quorum("q") : Queue.classic("q");
    }

    static Retry backoff(int millis) {
        return Retry.ttlBackoff().initialDelay(ofMillis(millis)).multiplier(1).jitter(false);
    }

    static Job job(int number) {
        return new Job(number, "");
    }

    Client.Builder client() {
        return Client.builder(contract);
    }

    Worker.Builder worker(Handler<Job> handler) {
        return worker(handler, options -> options);
    }

    Worker.Builder worker(Handler<Job> handler, UnaryOperator<ConsumeOptions<Job>> options) {
        return Worker.builder(contract).handle(jobs, handler, options);
    }

    /** Declares the contract, and queues the jobs 0 to count - 1. */
    void fill(TestBroker broker, int count) {
        send(broker, IntStream.range(0, count).mapToObj(JobQueue::job).toList());
    }

    void send(TestBroker broker, List<Job> all) {
        try (Client client = client().uri(broker.directUri()).connect().getOrThrow()) {
            assertThat(client.publishAll(all.stream().map(jobs::message).toList()))
                    .allMatch(Result::isOk);
        }
    }

    /** A valid message, to be bent into a foreign producer's. */
    Encoded.Builder raw(int number) {
        return jobs.message(job(number)).encode().getOrThrow().toBuilder();
    }

    /** The numbers of the jobs that are ready in the queue, which it removes. */
    List<Integer> takeAll(TestBroker broker) {
        return broker.takeAll(queue.name()).stream()
                .map(raw -> jobs.schema().decode(raw).getOrThrow().number())
                .toList();
    }
}
