package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.bench.measure.AlternatingRounds;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Worker;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** What ten times the messages, or the queues, cost a client and a worker of this library. */
public final class ScalingSection {
    private static final int MESSAGES = 20_000;
    private static final int QUEUES = 10;
    private static final int HEAP_SAMPLES = 5;

    /** Longer than any of the library's threads stays idle before it ends. */
    private static final Duration IDLE = Duration.ofSeconds(3);

    private ScalingSection() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Ten times as much");
        var trials = new ThroughputTrials(bench, OrderWorkload.QUORUM);
        int messages = bench.settings().scaled(MESSAGES);
        var table = new MarkdownTable("", List.of("Once", "Ten times", "Ratio"));

        Trial<Double> seconds =
                count -> count / trials.flatOut(ContractPeer.DEFAULT).run(count).rate();
        var times = AlternatingRounds.interleave(
                bench,
                "Seconds",
                new Size(MESSAGES, MESSAGES / 2),
                new TreeMap<String, Trial<Double>>(
                        Map.of("Ours, once", seconds, "Ours, ten times", count -> seconds.run(10 * count))));
        List<MedianAndRange> both = times.values().stream()
                .map(rounds -> MedianAndRange.of(rounds, time -> time))
                .toList();
        if (both.size() == 2) {
            table.row(
                    "Seconds to publish and handle " + MarkdownTable.number(messages) + " messages",
                    List.of(
                            both.get(0),
                            both.get(1),
                            MarkdownTable.ratio(
                                    both.get(1).median(), both.get(0).median())));
        }
        if (bench.settings().wantsRow("Heap")) {
            row(table, "Live heap meanwhile, MiB", liveHeap(trials, messages), liveHeap(trials, 10 * messages));
        }
        if (bench.settings().wantsRow("Threads")) {
            row(
                    table,
                    "Idle threads with " + QUEUES + " queues",
                    idleThreads(bench, QUEUES),
                    idleThreads(bench, 10 * QUEUES));
        }
        bench.print(table);
    }

    private static void row(MarkdownTable table, String name, double once, double tenTimes) {
        table.row(
                name,
                List.of(
                        MarkdownTable.number(once),
                        MarkdownTable.number(tenTimes),
                        MarkdownTable.ratio(tenTimes, once)));
    }

    /** The most that this whole JVM holds after a full collection, at evenly spaced messages of one run. */
    private static double liveHeap(ThroughputTrials trials, int messages) throws Exception {
        var memory = ManagementFactory.getMemoryMXBean();
        var most = new AtomicLong();
        int spacing = Math.max(1, messages / HEAP_SAMPLES);
        trials.flow(
                ContractPeer.DEFAULT,
                messages,
                number -> {
                    if ((number + 1) % spacing == 0) {
                        memory.gc();
                        most.accumulateAndGet(memory.getHeapMemoryUsage().getUsed(), Math::max);
                    }
                },
                number -> {});
        return most.get() / (double) (1 << 20);
    }

    /** The library's threads, connections' included, a while after each queue has had a message. */
    private static int idleThreads(BenchEnvironment bench, int queues) throws Exception {
        List<Command<Order>> commands = IntStream.range(0, queues)
                .mapToObj(i -> Command.of(
                        Exchange.direct("many"),
                        "order" + i,
                        Queue.classic("many" + i).dropPoison(),
                        Order.class))
                .toList();
        Contract contract = Contract.of(commands.toArray(Part[]::new));
        var arrivals = new ArrivalCounter(queues);
        Worker.Builder builder = Worker.builder(contract).uri(bench.uri());
        commands.forEach(command -> builder.handle(command, delivery -> {
            arrivals.add(delivery.payload().number());
            return Result.ok();
        }));
        try (var declared = bench.declare(contract);
                Worker worker = builder.start().getOrThrow();
                Client client =
                        Client.builder(contract).uri(bench.uri()).connect().getOrThrow()) {
            for (int i = 0; i < queues; i++) {
                client.publish(commands.get(i), OrderWorkload.QUORUM.order(i)).getOrThrow();
            }
            arrivals.await();
            Thread.sleep(IDLE.toMillis());
            int whileOpen = ManagementFactory.getThreadMXBean().getThreadCount();
            worker.close();
            client.close();
            Thread.sleep(IDLE.toMillis());
            return whileOpen - ManagementFactory.getThreadMXBean().getThreadCount();
        }
    }
}
