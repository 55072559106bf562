package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ChildJvm;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Ordered work whose handlers wait, on one worker process and on four. */
public final class PartitionSection {
    public record Entry(String account) {}

    private static final Event<Entry> ENTRY =
            Event.of(Exchange.topic("bank"), "entry", Entry.class).partitionedBy("account");
    private static final Subscription<Entry> BOOK =
            ENTRY.consumedBy(Queue.quorum("ledger").partitions(16).deadLetterQueue());
    private static final Contract CONTRACT = Contract.of(BOOK);
    private static final int HANDLER_MILLIS = 40;
    private static final int BACKLOG = 60_000;
    private static final int WINDOW_MILLIS = 3_000;

    private PartitionSection() {}

    /** One worker process. */
    public static void main(String[] arguments) throws IOException {
        Worker.builder(CONTRACT)
                .uri(arguments[0])
                .handle(BOOK, delivery -> {
                    Thread.sleep(HANDLER_MILLIS);
                    return Result.ok();
                })
                .start()
                .getOrThrow();
        System.out.println("started");
        ChildJvm.exitWithParent();
    }

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Partitions");
        List<ChildJvm> workers = new ArrayList<>();
        try (var declared = bench.declare(CONTRACT);
                AutoCloseable stopWorkers = () -> ChildJvm.closeAll(workers);
                Client client =
                        Client.builder(CONTRACT).uri(bench.uri()).connect().getOrThrow()) {
            client.publishAll(IntStream.range(0, BACKLOG)
                            .mapToObj(number -> ENTRY.message(new Entry("account-" + number % 1_000)))
                            .toList())
                    .forEach(Result::getOrThrow);
            var table = new MarkdownTable(
                    "16 partitions, 10 handlers of 40 ms in each worker", List.of("Messages a second", "÷ one"));
            double ofOne = 0;
            for (int count : List.of(1, 4)) {
                while (workers.size() < count) {
                    workers.add(ChildJvm.startAndAwait(PartitionSection.class, bench.uri()));
                }
                MedianAndRange rate = rate(bench);
                ofOne = count == 1 ? rate.median() : ofOne;
                table.row(
                        count == 1 ? "One worker process" : count + " worker processes",
                        List.of(rate, MarkdownTable.ratio(rate.median(), ofOne)));
            }
            bench.print(table);
        }
    }

    /** How fast the backlog falls, in one window for each round. The first window is for the partitions to be handed over. */
    private static MedianAndRange rate(BenchEnvironment bench) throws IOException, InterruptedException {
        List<Double> rates = new ArrayList<>();
        for (int round = 0; round <= bench.settings().rounds(); round++) {
            long start = System.nanoTime();
            long before = bench.depth(BOOK.queue());
            Thread.sleep(WINDOW_MILLIS);
            double seconds = (System.nanoTime() - start) / 1e9;
            rates.add((before - bench.depth(BOOK.queue())) / seconds);
        }
        return MedianAndRange.of(rates.subList(1, rates.size()), rate -> rate);
    }
}
