package io.github.amqpcontract.soak.transfers;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.child.WorkerHost;
import io.github.amqpcontract.soak.transfers.TransferContract.Transfer;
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
final class CreditWorker {
    static final String METER = "credits";

    private static final int PREFETCH = 100;
    private static final int CONCURRENCY = 6;
    private static final int FAILS_ONE_IN = 199;

    private CreditWorker() {}

    /** Argument: the file with the database's URL. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var runtime = new ChildRuntime();
        ProgressMeter meter = runtime.sharedMeter(METER, PREFETCH);
        Handler<Transfer> credit = credit(Inbox.of(BankTables.open(arguments[0], CONCURRENCY)), meter, runtime);
        ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
        Handler<Transfer> hasty = delivery -> {
            var unused = later.schedule(() -> Try.of(() -> credit.handle(delivery)), 2, SECONDS);
            return Result.ok();
        };

        Worker.Builder builder = Worker.builder(TransferContract.CONTRACT)
                .uris(runtime.uris())
                .heartbeat(TransferContract.HEARTBEAT)
                .handle(
                        TransferContract.CREDIT,
                        runtime.has(PlantedBug.ACK_BEFORE_HANDLER) ? hasty : credit,
                        options -> options.orderedBy(Transfer::payer)
                                .prefetch(PREFETCH)
                                .concurrency(CONCURRENCY));
        WorkerHost.run(runtime, builder, other -> {});
        later.shutdown();
    }

    /** Journals each repeat that the inbox turns away, to show that the run had some. */
    private static Handler<Transfer> credit(Inbox inbox, ProgressMeter meter, ChildRuntime runtime) {
        Set<Transfer> ran = ConcurrentHashMap.newKeySet();
        Handler<Transfer> once = inbox.once(
                delivery -> runtime.has(PlantedBug.FORGET_IDS)
                        ? UUID.randomUUID().toString()
                        : delivery.messageId().orElse(null),
                (delivery, connection) -> {
                    Transfer transfer = delivery.payload();
                    ran.add(transfer);
                    BankTables.credit(connection, transfer);
                    return transfer.id() % FAILS_ONE_IN == 0 && delivery.attempt() == 1
                            ? Handler.retry("the transfer fails the first time")
                            : Result.ok();
                });
        return delivery -> {
            long began = System.currentTimeMillis();
            var outcome = once.handle(delivery);
            boolean repeat = !ran.remove(delivery.payload());
            if (outcome.isOk()) {
                meter.succeeded(began);
                if (repeat) {
                    runtime.journal().write("skipped " + delivery.payload().id());
                }
            }
            return outcome;
        };
    }
}
