package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** What a minute's outage downstream costs a queue that has a circuit breaker. */
public final class OutageSection {
    private static final OrderWorkload SHOP =
            OrderWorkload.of(Queue.quorum("orders").retry(Retry.ttlBackoff()));

    private OutageSection() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## An outage");
        int messages = bench.settings().scaled(20_000);
        long outageMillis = bench.settings().scaled(60_000);
        var arrivals = new ArrivalCounter(messages);
        var failedCalls = new AtomicInteger();
        try (var declared = bench.declare(SHOP.contract())) {
            new ThroughputTrials(bench, SHOP).fill(messages);
            long end = System.currentTimeMillis() + outageMillis;
            Handler<Order> handler = delivery -> {
                if (System.currentTimeMillis() < end) {
                    failedCalls.incrementAndGet();
                    return Handler.retry("the service is down");
                }
                arrivals.add(delivery.payload().number());
                return Result.ok();
            };
            try (Worker worker = Worker.builder(SHOP.contract())
                    .uri(bench.uri())
                    .handle(SHOP.orders(), handler, options -> options.pauseOnFailures(5, Duration.ofSeconds(2)))
                    .start()
                    .getOrThrow()) {
                Thread.sleep(outageMillis);
                arrivals.await();
            }
            var table = new MarkdownTable(
                    "Backlog and outage", List.of("Calls that failed", "Dead letters", "Seconds to catch up"));
            table.row(
                    String.format(Locale.ROOT, "%,d messages, %d s", messages, outageMillis / 1000),
                    List.of(
                            failedCalls,
                            bench.depth(Queue.quorum("orders.dlq")),
                            MarkdownTable.number((System.currentTimeMillis() - end) / 1e3)));
            bench.print(table);
        }
    }
}
