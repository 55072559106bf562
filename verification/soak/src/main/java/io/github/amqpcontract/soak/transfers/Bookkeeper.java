package io.github.amqpcontract.soak.transfers;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.soak.rig.Harness;
import io.github.amqpcontract.soak.rig.Journal;
import io.github.amqpcontract.soak.rig.Lane;
import io.github.amqpcontract.soak.rig.Plant;
import io.github.amqpcontract.soak.transfers.Transfers.Transfer;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.vavr.control.Try;
import java.io.IOException;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A process that credits transfers through the inbox, each payer's in order. Some fail once, after their writes. */
final class Bookkeeper {
    private static final int PREFETCH = 100;
    private static final int CONCURRENCY = 6;
    private static final int FAILS_ONE_IN = 199;

    private Bookkeeper() {}

    /** Arguments: the file with the database's URL, the {@link Plant}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var harness = new Harness();
        Lane lane = harness.lane(PREFETCH);
        Plant plant = Plant.valueOf(arguments[1]);
        Handler<Transfer> credit =
                credit(Inbox.of(Books.open(arguments[0], CONCURRENCY)), plant, lane, harness.journal());
        ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
        Handler<Transfer> hasty = delivery -> {
            var unused = later.schedule(() -> Try.of(() -> credit.handle(delivery)), 2, SECONDS);
            return Result.ok();
        };

        Worker.Builder builder = Worker.builder(Transfers.CONTRACT)
                .uris(harness.uris())
                .heartbeat(Transfers.HEARTBEAT)
                .handle(
                        Transfers.CREDIT,
                        plant == Plant.ACK_BEFORE_HANDLER ? hasty : credit,
                        options -> options.orderedBy(Transfer::payer)
                                .prefetch(PREFETCH)
                                .concurrency(CONCURRENCY));
        Worker worker = harness.persistently(builder::start);
        harness.awaitStop();
        worker.close();
        later.shutdown();
    }

    /** Journals each repeat that the inbox turns away, to show that the run had some. */
    private static Handler<Transfer> credit(Inbox inbox, Plant plant, Lane lane, Journal journal) {
        Set<Transfer> ran = ConcurrentHashMap.newKeySet();
        Handler<Transfer> once = inbox.once(
                delivery -> plant == Plant.FORGET_IDS
                        ? UUID.randomUUID().toString()
                        : delivery.messageId().orElse(null),
                (delivery, connection) -> {
                    Transfer transfer = delivery.payload();
                    ran.add(transfer);
                    Books.credit(connection, transfer);
                    return transfer.id() % FAILS_ONE_IN == 0 && delivery.attempt() == 1
                            ? Handler.retry("the transfer fails the first time")
                            : Result.ok();
                });
        return delivery -> {
            long began = System.currentTimeMillis();
            var outcome = once.handle(delivery);
            boolean repeat = !ran.remove(delivery.payload());
            if (outcome.isOk()) {
                lane.succeeded(began);
                if (repeat) {
                    journal.write("skipped " + delivery.payload().id());
                }
            }
            return outcome;
        };
    }
}
