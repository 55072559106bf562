package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.measure.AlternatingRounds;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import io.github.amqpcontract.postgres.Postgres;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** What a workflow's step costs beside an inbox handler, and whether many waiting instances slow it or its timeouts. */
public final class WorkflowSection {
    private static final String INBOX = "Inbox handler";
    private static final String ALONE = "Workflow";
    private static final Size STEPS = new Size(10_000, 3_000);
    private static final Size TIMEOUTS = new Size(3_000, 1_000);
    private static final int WAITING = 1_000_000;

    private WorkflowSection() {}

    public static void run(BenchEnvironment bench) throws Exception {
        // A short run has fewer too.
        int waiting = Math.min(WAITING, bench.settings().scaled(10 * WAITING));
        String crowd = String.format(Locale.ROOT, "With %,d waiting", waiting);
        try (Postgres postgres = Postgres.start("max_wal_size=4GB");
                var alone = new WorkflowTrials(bench, postgres, 0);
                var crowded =
                        new WorkflowTrials(bench, postgres, bench.settings().wantsPeer(crowd) ? waiting : 0)) {
            Map<String, Trial<Double>> steps = new LinkedHashMap<>();
            steps.put(INBOX, alone::inboxHandler);
            steps.put(ALONE, alone::steps);
            steps.put(crowd, crowded::steps);
            Map<String, Trial<Double>> timeouts = new LinkedHashMap<>();
            timeouts.put(ALONE, alone::timeouts);
            timeouts.put(crowd, crowded::timeouts);

            bench.print("## Workflows");
            bench.print(
                    "A second, on PostgreSQL " + OutboxTable.serverVersion(postgres) + ". The inbox handler updates"
                            + " one row and adds one outbox message. A step changes state, sets a timeout and sends one message.");
            var table = new MarkdownTable("", List.of("Rate", "Cost ÷ the first of its kind"));
            rows(table, "Messages", AlternatingRounds.interleave(bench, "Messages", STEPS, steps), steps.keySet());
            rows(
                    table,
                    "Timeouts",
                    AlternatingRounds.interleave(bench, "Timeouts", TIMEOUTS, timeouts),
                    timeouts.keySet());
            bench.print(table);
            if (bench.settings().wantsPeer(crowd)) {
                bench.print(crowd + ", counting them by state takes " + millis(crowded::count)
                        + " ms, and listing the oldest 100 takes " + millis(crowded::list) + " ms.");
            }
        }
    }

    private static void rows(MarkdownTable table, String kind, Map<String, List<Double>> rates, Set<String> names) {
        List<String> measured = names.stream().filter(rates::containsKey).toList();
        Function<String, MedianAndRange> rateOf =
                name -> MedianAndRange.of(rates.getOrDefault(name, List.of()), rate -> rate);
        for (String name : measured) {
            MedianAndRange rate = rateOf.apply(name);
            table.row(
                    kind + ": " + name,
                    List.of(
                            rate,
                            MarkdownTable.ratio(rateOf.apply(measured.get(0)).median(), rate.median())));
        }
    }

    private static MedianAndRange millis(Runnable query) {
        List<Double> times = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            long start = System.nanoTime();
            query.run();
            times.add((System.nanoTime() - start) / 1e6);
        }
        return MedianAndRange.of(times, time -> time);
    }
}
