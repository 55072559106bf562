package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.bench.measure.AlternatingRounds;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ChildJvm;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import io.github.amqpcontract.bench.peers.FirstMessage;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.client.Client;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** From the start of a JVM to its first handled message, on queues that exist already. */
public final class StartupSection {
    private static final int MANY = 300;

    private StartupSection() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Start-up");
        List<Command<Order>> commands = FirstMessage.Ours.commands(MANY);
        Contract contract = Contract.of(commands.toArray(Part[]::new));
        try (var declared = bench.declare(contract);
                Client client =
                        Client.builder(contract).uri(bench.uri()).connect().getOrThrow()) {
            Runnable publish = () -> client.publish(commands.get(0), OrderWorkload.QUORUM.order(0))
                    .getOrThrow();
            Map<String, Trial<Double>> trials = new LinkedHashMap<>();
            trials.put("Ours", trial(publish, FirstMessage.Ours.class, bench.uri(), "1"));
            trials.put("Plain", trial(publish, FirstMessage.Plain.class, bench.uri()));
            trials.put("Spring", trial(publish, FirstMessage.Spring.class, bench.uri()));
            trials.put(
                    "Ours, " + MANY + " queues",
                    trial(publish, FirstMessage.Ours.class, bench.uri(), Integer.toString(MANY)));
            var table = new MarkdownTable("From JVM start to the first handled message", List.of("Seconds"));
            AlternatingRounds.interleave(bench, "Start-up", new Size(1, 1), trials)
                    .forEach((name, rounds) -> table.row(name, List.of(MedianAndRange.of(rounds, seconds -> seconds))));
            bench.print(table);
        }
    }

    private static Trial<Double> trial(Runnable publish, Class<?> main, String... arguments) {
        return unused -> {
            publish.run();
            long start = System.nanoTime();
            try (ChildJvm child = ChildJvm.startAndAwait(main, arguments)) {
                return (System.nanoTime() - start) / 1e9;
            }
        };
    }
}
