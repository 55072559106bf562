package io.github.amqpcontract.soak.migration;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.soak.child.ChildCommand;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.migration.Release.Item;
import io.github.amqpcontract.soak.migration.Release.Lane;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A process with a thread for each lane, which tries each item until it succeeds and journals every failure. The service's own
 * has an outbox. The other team's has none, and declares no queues.
 */
final class ItemPublisher {
    private static final int KEYS = 5;

    private final ChildRuntime runtime = new ChildRuntime();
    private final ProgressMeter meter = runtime.meter();
    private final @Nullable DataSource database;
    private final long intervalNanos;
    private final Map<Lane, Long> numbers = new ConcurrentHashMap<>();
    private final List<Thread> lanes = new ArrayList<>();
    private final List<Runnable> closers = new ArrayList<>();
    private volatile boolean publishing;

    private ItemPublisher(int rate, @Nullable DataSource database) {
        this.database = database;
        this.intervalNanos = ofSeconds(Lane.values().length).toNanos() / rate;
    }

    /** Arguments: items a second, and for the service's own the file with the database's URL. */
    public static void main(String[] arguments) throws Exception {
        var publisher = new ItemPublisher(
                Integer.parseInt(arguments[0]),
                arguments.length > 1 ? ConnectionPools.open(Files.readString(Path.of(arguments[1])), 4) : null);
        publisher.start();
        publisher.runtime.obeyUntilStopped(publisher::obey);
        publisher.close();
    }

    /** A pause leaves the dispatcher running. */
    private void obey(ChildCommand command) throws InterruptedException {
        if (command == ChildCommand.PAUSE) {
            stopLanes();
        } else if (command == ChildCommand.RESTART) {
            close();
            start();
        }
    }

    private void start() throws InterruptedException {
        Release release = Release.of(runtime.folder(), runtime.name());
        Client client = runtime.persistently(() -> Client.builder(release.contract())
                .uris(runtime.uris())
                .heartbeat(Release.HEARTBEAT)
                .topology(database == null ? TopologyMode.DECLARE_EXCHANGES : TopologyMode.DECLARE)
                .connect());
        if (database != null) {
            Outbox outbox = Outbox.of(database);
            OutboxDispatcher dispatcher = runtime.persistently(() -> outbox.dispatcher(client)
                    .lease(ofSeconds(2))
                    .backoff(ofMillis(100), ofSeconds(1))
                    .start());
            closers.add(dispatcher::close);
        }
        closers.add(client::close);
        publishing = true;
        for (Lane lane : Lane.values()) {
            Thread thread = new Thread(() -> publishAll(lane, release, client), lane.name());
            lanes.add(thread);
            thread.start();
        }
    }

    private void stopLanes() throws InterruptedException {
        publishing = false;
        for (Thread lane : lanes) {
            lane.join();
        }
        lanes.clear();
    }

    private void close() throws InterruptedException {
        stopLanes();
        closers.forEach(Runnable::run);
        closers.clear();
    }

    private void publishAll(Lane lane, Release release, Client client) {
        while (publishing) {
            long began = System.currentTimeMillis();
            long number = numbers.merge(lane, 1L, Long::sum);
            Item item =
                    new Item(runtime.name() + "-" + lane + "-" + number, lane, runtime.name() + number % KEYS, number);
            for (Result<?, ?> sent = send(item, release, client); !sent.isOk(); sent = send(item, release, client)) {
                runtime.journal()
                        .write("failed " + began + " " + System.currentTimeMillis() + " " + item.id() + ": " + sent);
                LockSupport.parkNanos(ofMillis(100).toNanos());
                began = System.currentTimeMillis();
            }
            runtime.journal().write((lane == Lane.QUOTE ? "answered " : "sent ") + item.id());
            meter.succeeded(began);
            LockSupport.parkNanos(intervalNanos);
        }
    }

    private Result<?, ?> send(Item item, Release release, Client client) {
        return switch (item.lane()) {
            case LEDGER -> throughAnyOutbox(Release.BOOKED.message(item), item, client);
            case AUDIT -> client.publish(item.number() % 2 == 0 ? Release.OPENED : Release.CLOSED, item);
            case DESK -> throughAnyOutbox(release.desk().message(item), item, client);
            case BILLING -> client.publish(someDelayed(Release.PLACED.message(item), item));
            case MAIL -> client.publish(someDelayed(release.mail().message(item), item));
            case QUOTE -> client.call(release.quote(), item, Duration.ofSeconds(15));
        };
    }

    private static Outgoing<Item> someDelayed(Outgoing<Item> message, Item item) {
        return item.number() % 7 == 0 ? message.delay(Release.LONGEST_DELAY) : message;
    }

    private Result<?, ?> throughAnyOutbox(Outgoing<Item> message, Item item, Client client) {
        if (database == null) {
            return client.publish(message);
        }
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            Result<?, ?> added = Outbox.of(database).add(connection, message, item.lane() + item.key());
            connection.commit();
            return added;
        } catch (SQLException outage) {
            return Result.defect(outage);
        }
    }
}
