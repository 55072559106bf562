package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.peers.Quotes;
import io.github.amqpcontract.bench.rig.Comparison;
import io.github.amqpcontract.bench.rig.Lab;
import io.github.amqpcontract.bench.rig.Parallel;
import io.github.amqpcontract.bench.rig.Rounds.Size;
import io.github.amqpcontract.bench.rig.Rounds.Trial;
import io.github.amqpcontract.bench.rig.Sample;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** RPC calls, each of which waits for its reply. The costs are those of caller and server together. */
public final class RoundTrips {
    private RoundTrips() {}

    public static void run(Lab lab) throws Exception {
        lab.print("## RPC");
        var table = new Comparison(lab);
        table.add("16 callers", new Size(10_000, 30_000), trials(lab, 16));
        table.add("One caller", new Size(3_000, 1_000), trials(lab, 1));
        table.print("call");
    }

    private static Map<String, Trial<Sample>> trials(Lab lab, int callers) {
        Map<String, Trial<Sample>> trials = new LinkedHashMap<>();
        trials.put("Ours", trial(lab, callers, Quotes::ours));
        trials.put("Spring", trial(lab, callers, Quotes::spring));
        return trials;
    }

    private static Trial<Sample> trial(Lab lab, int callers, Function<Lab, Quotes> connect) {
        return calls -> {
            try (var declared = lab.declare(Quotes.CONTRACT)) {
                return lab.measure(calls, () -> {
                    try (Quotes quotes = connect.apply(lab)) {
                        Parallel.run(callers, calls, numbers -> numbers.forEach(quotes::call));
                    }
                });
            }
        };
    }
}
