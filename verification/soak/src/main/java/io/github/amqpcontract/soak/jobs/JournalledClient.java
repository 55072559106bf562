package io.github.amqpcontract.soak.jobs;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.CallFailure;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.JournalWriter;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.jobs.JobContract.Declined;
import io.github.amqpcontract.soak.jobs.JobContract.Job;
import io.github.amqpcontract.soak.jobs.JobContract.Receipt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A client that journals each publish and call, and its outcome. Its futures say whether all went well. Thread-safe. */
final class JournalledClient {
    private static final String OK = "ok";
    private static final String UNSENT = "unsent";
    private static final String AMBIGUOUS = "ambiguous";
    private static final String WRONG_REPLY = "wrong-reply";

    private final Client client;
    private final JournalWriter journal;
    private final boolean skipsConfirms;
    private final AtomicInteger unanswered = new AtomicInteger();

    JournalledClient(ChildRuntime runtime, int maxUnconfirmed) throws InterruptedException {
        journal = runtime.journal();
        skipsConfirms = runtime.has(PlantedBug.OK_BEFORE_CONFIRM);
        client = runtime.persistently(() -> Client.builder(JobContract.CONTRACT)
                .uris(runtime.uris())
                .heartbeat(JobContract.HEARTBEAT)
                .publishTimeout(JobContract.TIMEOUT)
                .maxUnconfirmed(maxUnconfirmed)
                .connect());
    }

    CompletableFuture<Boolean> publish(Source<Job> command, Outgoing<Job> message) {
        Job job = message.payload();
        job.behaviour().failureKind().ifPresent(kind -> journal.write("may-die " + job.number() + " " + kind));
        return journalled(command, job, () -> {
            CompletableFuture<String> outcome = client.publishAsync(message)
                    .thenApply(result -> result.match(confirmed -> OK, invalid -> UNSENT, JournalledClient::failure));
            return skipsConfirms ? CompletableFuture.completedFuture(OK) : outcome;
        });
    }

    CompletableFuture<Boolean> call(Job job) {
        // A request that is still queued when its caller gives up is meant to expire.
        journal.write("may-die " + job.number() + " broker:expired");
        return journalled(
                JobContract.CALLED.requests(),
                job,
                () -> client.callAsync(JobContract.CALLED, job, JobContract.TIMEOUT)
                        .thenApply(result -> result.match(
                                receipt -> verdict(job, Result.ok(receipt)),
                                error -> error instanceof CallError.Declared<Declined> declared
                                        ? verdict(job, Result.err(declared.error()))
                                        : AMBIGUOUS,
                                cause -> cause instanceof CallFailure ? WRONG_REPLY : failure(cause))));
    }

    /** Closing would settle a call that hangs, and so hide it: the calls get twice their time first. */
    void close() throws InterruptedException {
        long deadline = System.nanoTime() + 2 * JobContract.TIMEOUT.toNanos();
        while (unanswered.get() > 0 && System.nanoTime() < deadline) {
            Thread.sleep(10);
        }
        client.close();
    }

    private CompletableFuture<Boolean> journalled(
            Source<Job> command, Job job, Supplier<CompletableFuture<String>> send) {
        long began = System.nanoTime();
        journal.write("sent " + job.number() + " " + command.queue().name() + " " + job.key() + " " + began);
        unanswered.incrementAndGet();
        return send.get().thenApply(event -> {
            journal.write(event + " " + job.number() + " " + (System.nanoTime() - began) / 1_000_000);
            unanswered.decrementAndGet();
            return event.equals(OK);
        });
    }

    private static String verdict(Job job, Result<Receipt, Declined> answer) {
        return answer.equals(JobHandlers.replyTo(job.number())) ? OK : WRONG_REPLY;
    }

    private static String failure(Throwable cause) {
        return cause instanceof PublishFailure failure && !failure.maybeDelivered() ? UNSENT : AMBIGUOUS;
    }
}
