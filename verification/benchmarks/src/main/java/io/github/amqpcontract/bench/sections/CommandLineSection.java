package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ChildJvm;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.cli.Main;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The command line on large contracts, from the start of its JVM to its end. */
public final class CommandLineSection {
    private CommandLineSection() {}

    public static final class Hundred {
        public static final Contract CONTRACT = contract(100);

        private Hundred() {}
    }

    public static final class Thousand {
        public static final Contract CONTRACT = contract(1_000);

        private Thousand() {}
    }

    public static final class TenThousand {
        public static final Contract CONTRACT = contract(10_000);

        private TenThousand() {}
    }

    /** Events on ten topic exchanges, with a queue for every five. */
    private static Contract contract(int routes) {
        return Contract.of(IntStream.range(0, routes)
                .mapToObj(number -> Event.of(Exchange.topic("shop-" + number % 10), "order.{currency}.step-" + number, Order.class)
                        .consumedBy(Queue.quorum("service-" + number / 5).retry(Retry.ttlBackoff()).deadLetterQueue()))
                .toArray(Part[]::new));
    }

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## The command line");
        List<String> commands = List.of("check", "asyncapi", "diff", "diagram");
        var table = new MarkdownTable("Seconds, in one run", commands);
        Path folder = Files.createTempDirectory("amqp-bench-");
        Path export = folder.resolve("contract.json");
        try {
            for (var size : List.of(
                    Map.entry("100 routes", Hundred.class),
                    Map.entry("1,000 routes", Thousand.class),
                    Map.entry("10,000 routes", TenThousand.class))) {
                String contract = size.getValue().getName();
                if (bench.settings().wantsRow(size.getKey())) {
                    table.row(size.getKey(), List.of(
                            seconds(Redirect.DISCARD, "check", contract),
                            seconds(Redirect.to(export.toFile()), "asyncapi", contract),
                            seconds(Redirect.DISCARD, "diff", export.toString(), contract),
                            seconds(Redirect.DISCARD, "diagram", contract)));
                }
            }
        } finally {
            Files.deleteIfExists(export);
            Files.delete(folder);
        }
        bench.print(table);
    }

    private static String seconds(Redirect output, String... arguments) throws IOException, InterruptedException {
        long start = System.nanoTime();
        int exit = ChildJvm.of(Main.class, arguments).redirectOutput(output).start().waitFor();
        if (exit != 0) {
            throw new IllegalStateException("The command " + arguments[0] + " exited with " + exit + ".");
        }
        return MarkdownTable.number((System.nanoTime() - start) / 1e9);
    }
}
