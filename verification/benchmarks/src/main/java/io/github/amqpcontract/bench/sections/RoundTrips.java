package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ParallelWork;
import io.github.amqpcontract.bench.measure.RateComparison;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.RpcPeer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** RPC calls, each of which waits for its reply. The costs are those of caller and server together. */
public final class RoundTrips {
    private RoundTrips() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## RPC");
        var table = new RateComparison(bench);
        table.add("16 callers", new Size(10_000, 30_000), trials(bench, 16));
        table.add("One caller", new Size(3_000, 1_000), trials(bench, 1));
        table.print("call");
    }

    private static Map<String, Trial<RoundSample>> trials(BenchEnvironment bench, int callers) {
        Map<String, Trial<RoundSample>> trials = new LinkedHashMap<>();
        trials.put("Ours", trial(bench, callers, RpcPeer::ours));
        trials.put("Spring", trial(bench, callers, RpcPeer::spring));
        trials.put("Plain, confirming", trial(bench, callers, RpcPeer::confirming));
        return trials;
    }

    private static Trial<RoundSample> trial(
            BenchEnvironment bench, int callers, Function<BenchEnvironment, RpcPeer> connect) {
        return calls -> {
            try (var declared = bench.declare(RpcPeer.CONTRACT)) {
                return bench.measure(calls, () -> {
                    try (RpcPeer quotes = connect.apply(bench)) {
                        ParallelWork.run(callers, calls, numbers -> numbers.forEach(quotes::call));
                    }
                });
            }
        };
    }
}
