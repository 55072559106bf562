package io.github.amqpcontract.soak.migration;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.PlantedBug;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.child.WorkerHost;
import io.github.amqpcontract.soak.migration.Release.Item;
import io.github.amqpcontract.soak.migration.Release.Lane;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.UUID;
import javax.sql.DataSource;

/** A process that gives each item an effect through the inbox. Some fail once, and some until they have been mended. */
final class ItemWorker {
    static final String MENDED = "mended";

    private static final int FAILS_ONE_IN = 23;
    private static final int POISON_ONE_IN = 41;
    private static final int SLOW_MILLIS = 400;

    private final ChildRuntime runtime = new ChildRuntime();
    private final DataSource database;
    private volatile boolean slow;

    private ItemWorker(DataSource database) {
        this.database = database;
    }

    /** Argument: the file with the database's URL. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var worker = new ItemWorker(ConnectionPools.open(Files.readString(Path.of(arguments[0])), 8));
        WorkerHost.run(worker.runtime, worker::builder, worker::obey);
    }

    private void obey(ChildCommand command) {
        if (command != ChildCommand.PING) {
            slow = command == ChildCommand.WORK_SLOWLY;
        }
    }

    private Worker.Builder builder() {
        Release release = Release.of(runtime.folder(), runtime.name());
        Worker.Builder builder = Worker.builder(release.contract())
                .uris(runtime.uris())
                .heartbeat(Release.HEARTBEAT)
                .serve(release.quote(), request -> Result.ok(request.payload()));
        for (Source<Item> source : release.sources()) {
            boolean orderedBy = source.queue().arguments().containsKey("x-single-active-consumer");
            builder.handle(source, handler(), options -> orderedBy ? options.orderedBy(Item::key) : options);
        }
        return builder;
    }

    private Handler<Item> handler() {
        ProgressMeter meter = runtime.sharedMeter("effects", 0);
        Handler<Item> once = Inbox.of(database).once(this::key, (delivery, connection) -> {
            Item item = delivery.payload();
            try (PreparedStatement insert = connection.prepareStatement(
                    "INSERT INTO effect (id, lane, item_key, number) VALUES (?, ?, ?, ?)")) {
                insert.setString(1, item.id());
                insert.setString(2, item.lane().name());
                insert.setString(3, item.key());
                insert.setLong(4, item.number());
                insert.executeUpdate();
            }
            return Result.ok();
        });
        return delivery -> {
            long began = System.currentTimeMillis();
            Item item = delivery.payload();
            if (slow && item.lane().ordered) {
                Thread.sleep(SLOW_MILLIS);
            }
            if (item.number() % FAILS_ONE_IN == 0 && delivery.attempt() == 1) {
                return Handler.retry("the item fails the first time");
            }
            if (isPoison(item) && !Files.exists(runtime.folder().resolve(MENDED))) {
                return Handler.reject("the item is poison");
            }
            var outcome = once.handle(delivery);
            if (outcome.isOk()) {
                meter.succeeded(began);
                runtime.journal().write("handled " + item.id());
            }
            return outcome;
        };
    }

    private String key(Delivery<Item> delivery) {
        return runtime.has(PlantedBug.FORGET_IDS)
                ? UUID.randomUUID().toString()
                : delivery.payload().id();
    }

    private static boolean isPoison(Item item) {
        return (item.lane() == Lane.BILLING || item.lane() == Lane.MAIL) && item.number() % POISON_ONE_IN == 0;
    }
}
