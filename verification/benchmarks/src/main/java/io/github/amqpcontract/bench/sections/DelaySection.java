package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How close to their times many delayed messages arrive. */
public final class DelaySection {
    public record Timer(int number, long dueMillis) {}

    private static final Duration LONGEST = Duration.ofMinutes(2);
    private static final Command<Timer> TIMERS = Command.of(
                    Exchange.direct("timers"), "timer", Queue.quorum("timers").deadLetterQueue(), Timer.class)
            .delayable(LONGEST);

    private DelaySection() {}

    public static void run(BenchEnvironment bench) throws Exception {
        int messages = bench.settings().scaled(100_000);
        long longest = bench.settings().scaled(Math.toIntExact(LONGEST.toMillis()));
        Contract contract = Contract.of(TIMERS);
        long[] lateness = new long[messages];
        var arrivals = new ArrivalCounter(messages);
        Handler<Timer> handler = delivery -> {
            Timer timer = delivery.payload();
            long late = System.currentTimeMillis() - timer.dueMillis();
            synchronized (lateness) {
                if (arrivals.add(timer.number())) {
                    lateness[timer.number()] = late;
                }
            }
            return Result.ok();
        };
        try (var declared = bench.declare(contract);
                Worker worker = Worker.builder(contract)
                        .uri(bench.uri())
                        .handle(TIMERS, handler, options -> options.prefetch(250))
                        .start()
                        .getOrThrow();
                Client client =
                        Client.builder(contract).uri(bench.uri()).connect().getOrThrow()) {
            Random random = new Random(1);
            for (int sent = 0; sent < messages; sent += 200) {
                List<Outgoing<Timer>> some = IntStream.range(sent, Math.min(messages, sent + 200))
                        .mapToObj(number -> new Timer(
                                number,
                                System.currentTimeMillis()
                                        + 1
                                        + random.nextLong(Math.min(longest, LONGEST.toMillis()) - 1)))
                        .map(timer -> TIMERS.message(timer).at(Instant.ofEpochMilli(timer.dueMillis())))
                        .toList();
                client.publishAll(some).forEach(Result::getOrThrow);
            }
            arrivals.await();
        }
        synchronized (lateness) {
            report(bench, LongStream.of(lateness).sorted().toArray(), longest);
        }
    }

    private static void report(BenchEnvironment bench, long[] sorted, long longest) {
        bench.print("## Delayed messages");
        var table = new MarkdownTable(
                "Random delays", List.of("Early", "Within a second", "Median lateness, ms", "p99, ms", "Latest, ms"));
        table.row(
                String.format(Locale.ROOT, "%,d, of up to %d s", sorted.length, longest / 1000),
                List.of(
                        LongStream.of(sorted).filter(late -> late < 0).count(),
                        String.format(
                                Locale.ROOT,
                                "%.2f%%",
                                100.0
                                        * LongStream.of(sorted)
                                                .filter(late -> late <= 1000)
                                                .count()
                                        / sorted.length),
                        sorted[sorted.length / 2],
                        sorted[sorted.length * 99 / 100],
                        sorted[sorted.length - 1]));
        bench.print(table);
    }
}
