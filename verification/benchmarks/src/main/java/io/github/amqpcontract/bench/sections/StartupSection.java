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
import io.github.amqpcontract.bench.measure.Rivals;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.measure.ServiceClassPath;
import io.github.amqpcontract.bench.peers.FirstMessage;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** From the start of a JVM to its first handled message, on queues that exist already. */
public final class StartupSection {
    static final Size ONCE = new Size(1, 1);

    private static final int MANY = 300;

    // The libraries of each service.
    private static final String AMQP_CLIENT = "amqp-client|netty|slf4j|jackson-annotations";
    private static final String PLAIN = AMQP_CLIENT + "|fasterxml";
    private static final String OURS = PLAIN + "|vavr|hibernate|jakarta|jboss|embed-el";
    private static final String SPRING = AMQP_CLIENT + "|tools.jackson|commons-logging|micrometer-(observation|commons)"
            + "|spring-(rabbit|amqp|core|context|aop|beans|expression|messaging|tx)-";

    private StartupSection() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Start-up");
        Map<String, Trial<RoundSample>> trials = rivals(bench)
                .and("Ours, " + MANY + " queues", trial(bench, MANY, FirstMessage.Ours.class, OURS))
                .and("Ours, with a CDS archive", trial(bench, 1, FirstMessage.Ours.class, OURS, true))
                .and("Spring, with a CDS archive", trial(bench, 1, FirstMessage.Spring.class, SPRING, true))
                .byName();
        var table = new MarkdownTable("From JVM start to the first handled message", List.of("Seconds"));
        AlternatingRounds.interleave(bench, "Start-up", ONCE, trials)
                .forEach((name, rounds) ->
                        table.row(name, List.of(MedianAndRange.of(rounds, start -> 1 / start.rate()))));
        bench.print(table);
    }

    static Rivals rivals(BenchEnvironment bench) {
        return Rivals.ours(trial(bench, 1, FirstMessage.Ours.class, OURS))
                .and("Spring", trial(bench, 1, FirstMessage.Spring.class, SPRING))
                .and("Plain", trial(bench, 1, FirstMessage.Plain.class, PLAIN))
                .and("Plain, declaring and validating", trial(bench, 1, FirstMessage.Validating.class, OURS));
    }

    private static Trial<RoundSample> trial(BenchEnvironment bench, int queues, Class<?> main, String libraries) {
        return trial(bench, queues, main, libraries, false);
    }

    private static Trial<RoundSample> trial(
            BenchEnvironment bench, int queues, Class<?> main, String libraries, boolean archived) {
        List<Command<Order>> commands = FirstMessage.Ours.commands(queues);
        Contract contract = Contract.of(commands.toArray(Part[]::new));
        List<Class<?>> modules = main == FirstMessage.Ours.class
                ? List.of(main, Contract.class, Client.class, Worker.class)
                : List.of(main);
        return unused -> {
            List<ChildJvm> started = new ArrayList<>();
            try (var classPath = new ServiceClassPath(libraries, modules);
                    var declared = bench.declare(contract);
                    Client client =
                            Client.builder(contract).uri(bench.uri()).connect().getOrThrow();
                    AutoCloseable stop = () -> ChildJvm.closeAll(started)) {
                client.publish(commands.get(0), OrderWorkload.QUORUM.order(0)).getOrThrow();
                ProcessBuilder service = ChildJvm.of(classPath.toString(), main, bench.uri(), Integer.toString(queues));
                if (archived) {
                    service.command().add(1, "-Xlog:disable");
                    service.command().add(1, "-XX:ArchiveClassesAtExit=" + classPath.archive());
                    ChildJvm.startAndAwait(service).close();
                    service.command().set(1, "-XX:SharedArchiveFile=" + classPath.archive());
                    client.publish(commands.get(0), OrderWorkload.QUORUM.order(0))
                            .getOrThrow();
                }
                return bench.measure(1, () -> started.add(ChildJvm.startAndAwait(service)));
            }
        };
    }
}
