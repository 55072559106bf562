package parcels;

import static parcels.Expectations.await;
import static parcels.Expectations.expect;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.DrainReport;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import parcels.Parcels.Parcel;
import parcels.Parcels.Postage;
import parcels.Parcels.PostageError;
import parcels.Parcels.PostageRequest;
import parcels.Parcels.Treatment;

/** What every service does: it publishes, retries, dead-letters, calls an RPC and drains. It has the handlers too. */
@Handles(value = Parcels.class, only = "SORT")
final class ParcelScenario {
    private static final int REJECTED_PARCELS = 10;
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

    private final Map<String, Delivery<Parcel>> sorted = new ConcurrentHashMap<>();
    private final AtomicInteger rejected = new AtomicInteger();
    private final CompletableFuture<Void> holding = new CompletableFuture<>();
    private final CompletableFuture<Void> draining = new CompletableFuture<>();

    Result<Void, HandlerError> sort(Delivery<Parcel> delivery) {
        Treatment treatment = delivery.payload().treatment();
        if (treatment == Treatment.REJECT) {
            rejected.incrementAndGet();
            return Handler.reject("damaged");
        }
        if (treatment == Treatment.RETRY_ONCE && delivery.attempt() == 1) {
            return Handler.retry("belt jammed");
        }
        if (treatment == Treatment.HOLD_UNTIL_THE_DRAIN) {
            holding.complete(null);
            draining.join();
        }
        sorted.put(delivery.payload().id(), delivery);
        return Result.ok();
    }

    static Result<Postage, PostageError> postage(PostageRequest request) {
        return request.country().equals("fr")
                ? Result.ok(new Postage(799))
                : Result.err(new PostageError.NotServed(request.country()));
    }

    boolean hasSorted(String id) {
        return sorted.containsKey(id);
    }

    /** Ends with the worker drained, and with the rejected parcels in the dead-letter queue. */
    void run(Client client, Worker worker) throws InterruptedException {
        deadLetter(client);
        publishAndHandle(client, Parcels.parcel("accepted", Treatment.ACCEPT), 1);
        publishAndHandle(client, Parcels.parcel("retried", Treatment.RETRY_ONCE), 2);
        refuseAnInvalidParcel(client);
        call(client);
        drain(client, worker);
        System.out.println("The scenario passed.");
    }

    private void deadLetter(Client client) throws InterruptedException {
        for (int number = 0; number < REJECTED_PARCELS; number++) {
            client.publish(Parcels.POSTED, Parcels.parcel("rejected-" + number, Treatment.REJECT))
                    .getOrThrow();
        }
        await("the rejections", () -> rejected.get() == REJECTED_PARCELS);
    }

    private void publishAndHandle(Client client, Parcel parcel, int attempts) throws InterruptedException {
        client.publish(Parcels.POSTED, parcel).getOrThrow();
        await("the parcel " + parcel.id(), () -> hasSorted(parcel.id()));
        expect("The payload", parcel, sorted.get(parcel.id()).payload());
        expect("The attempt", attempts, sorted.get(parcel.id()).attempt());
    }

    private static void refuseAnInvalidParcel(Client client) {
        Parcel valid = Parcels.parcel("invalid", Treatment.ACCEPT);
        Parcel invalid = new Parcel(
                valid.id(), valid.sender(), "FR", valid.treatment(), valid.postedAt(), List.of(), Optional.empty());
        List<String> paths = client.publish(Parcels.POSTED, invalid).toEither().get().getLeft().issues().stream()
                .map(issue -> issue.path())
                .sorted()
                .toList();
        expect("The invalid components", List.of("country", "items"), paths);
    }

    private static void call(Client client) {
        expect(
                "The reply",
                Result.ok(new Postage(799)),
                client.call(Parcels.POSTAGE, new PostageRequest("fr"), CALL_TIMEOUT));
        Result<Postage, CallError<PostageError>> refused =
                client.call(Parcels.POSTAGE, new PostageRequest("aq"), CALL_TIMEOUT);
        expect(
                "The declared error",
                new PostageError.NotServed("aq"),
                refused.toEither().get().getLeft() instanceof CallError.Declared<PostageError> declared
                        ? declared.error()
                        : refused);
    }

    private void drain(Client client, Worker worker) throws InterruptedException {
        client.publish(Parcels.POSTED, Parcels.parcel("held", Treatment.HOLD_UNTIL_THE_DRAIN))
                .getOrThrow();
        await("the handler to hold a parcel", holding::isDone);
        CompletableFuture<Result<DrainReport, Void>> drained = CompletableFuture.supplyAsync(worker::drain);
        await("the drain to begin", () -> worker.health().state() == Health.State.DRAINING);
        draining.complete(null);
        expect(
                "What the drain abandoned",
                List.<Encoded>of(),
                drained.join().getOrThrow().abandoned());
        expect("That the held parcel was sorted", true, hasSorted("held"));
    }
}
