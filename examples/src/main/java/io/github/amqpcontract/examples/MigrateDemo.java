package io.github.amqpcontract.examples;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.migrate.Migration;
import io.github.amqpcontract.migrate.MigrationReport;
import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.ManagementPlugin;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.tools.ManagementApi;
import io.github.amqpcontract.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A classic queue becomes four quorum partitions, while a publisher that knows nothing of it goes on. */
final class MigrateDemo {
    record Entry(String account, int number) {}

    private static final Event<Entry> ENTRY =
            Event.of(Exchange.topic("bank"), "entry", Entry.class).partitionedBy("account");

    private static final Queue OLD =
            Queue.classic("ledger").singleActiveConsumer().deadLetterQueue();
    private static final Queue LEDGER =
            Queue.quorum("ledger-2").partitions(4).deadLetterQueue().replaces(OLD);
    private static final Subscription<Entry> BOOK = ENTRY.consumedBy(LEDGER);

    private MigrateDemo() {}

    static void play(DemoTranscript transcript) throws InterruptedException {
        System.err.println("Starting a private RabbitMQ with the management plugin...");
        try (Cluster cluster = Cluster.start(1, List.of())) {
            Node node = cluster.nodes().get(0);
            String uri = "amqp://guest:guest@" + LoopbackPorts.LOOPBACK + ":" + node.port();
            play(uri, ManagementApi.at(ManagementPlugin.enable(node)), transcript);
        }
    }

    private static void play(String uri, ManagementApi management, DemoTranscript transcript)
            throws InterruptedException {
        BlockingQueue<Entry> booked = new LinkedBlockingQueue<>();
        Contract deployed = Contract.of(BOOK);
        try (Client publisher = Client.builder(Contract.of(ENTRY.consumedBy(OLD)))
                        .uri(uri)
                        .connect()
                        .getOrThrow();
                Worker worker = Worker.builder(deployed)
                        .handle(BOOK, delivery -> {
                            booked.add(delivery.payload());
                            return Result.ok();
                        })
                        .uri(uri)
                        .start()
                        .getOrThrow()) {
            transcript.tell("The new release is deployed, and still uses the classic queue");
            Migration migration = Migration.of(
                            deployed, Connections.builder().uri(uri).build(), management)
                    .onProgress(line -> System.out.println("  migrate: " + line));
            CompletableFuture<MigrationReport> migrated = CompletableFuture.supplyAsync(
                    () -> migration.run().getOrThrow(), work -> new Thread(work, "migrate").start());

            List<Entry> sent = new ArrayList<>();
            while (!migrated.isDone()) {
                Entry entry = new Entry("account-" + sent.size() % 10, sent.size());
                publisher.publish(ENTRY, entry).getOrThrow();
                sent.add(entry);
                Thread.sleep(10);
            }
            System.out.println("  Meanwhile " + sent.size() + " entries were published, and migrate took "
                    + migrated.join().steps().size() + " steps.");
            transcript.tell("No publish failed, and the worker is " + worker.health());
            transcript.tell("Each entry was booked once, in its account's order: "
                    + byAccount(take(booked, sent.size())).equals(byAccount(sent)));
        }
        transcript.check(
                "The new release is deployed, and still uses the classic queue",
                "No publish failed, and the worker is RUNNING",
                "Each entry was booked once, in its account's order: true");
    }

    private static List<Entry> take(BlockingQueue<Entry> booked, int count) throws InterruptedException {
        List<Entry> taken = new ArrayList<>();
        while (taken.size() < count) {
            Entry next = booked.poll(30, TimeUnit.SECONDS);
            if (next == null) {
                break;
            }
            taken.add(next);
        }
        booked.drainTo(taken);
        return taken;
    }

    private static Map<String, List<Entry>> byAccount(List<Entry> entries) {
        return entries.stream().collect(Collectors.groupingBy(Entry::account));
    }
}
