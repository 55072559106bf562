package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ParallelWork;
import io.github.amqpcontract.bench.measure.RateComparison;
import io.github.amqpcontract.bench.measure.Rivals;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.RpcPeer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.springframework.amqp.core.MessageDeliveryMode;

/** RPC calls, each of which waits for its reply. The costs are those of caller and server together. */
public final class RoundTrips {
    private RoundTrips() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## RPC");
        var table = new RateComparison(bench);
        table.add("16 callers", new Size(10_000, 30_000), rivals(bench, 16).byName());
        table.add("One caller", new Size(3_000, 1_000), rivals(bench, 1).byName());
        table.print("call");
    }

    static Rivals rivals(BenchEnvironment bench, int callers) {
        return Rivals.ours(trial(bench, callers, RpcPeer::ours))
                .and("Spring", trial(bench, callers, on -> RpcPeer.spring(on, MessageDeliveryMode.PERSISTENT)))
                .and(
                        "Spring, transient",
                        trial(bench, callers, on -> RpcPeer.spring(on, MessageDeliveryMode.NON_PERSISTENT)))
                .and("Plain, confirming", trial(bench, callers, RpcPeer::confirming));
    }

    private static Trial<RoundSample> trial(
            BenchEnvironment bench, int callers, Function<BenchEnvironment, RpcPeer> connect) {
        return calls -> {
            try (var declared = bench.declare(RpcPeer.CONTRACT)) {
                // A server on a classic queue waits 100 ms as it closes, however many calls it has served.
                var peer = new AtomicReference<AutoCloseable>(() -> {});
                try (AutoCloseable stop =
                        () -> Objects.requireNonNull(peer.get()).close()) {
                    return bench.measure(calls, () -> {
                        RpcPeer quotes = connect.apply(bench);
                        peer.set(quotes);
                        ParallelWork.run(callers, calls, numbers -> numbers.forEach(quotes::call));
                    });
                }
            }
        };
    }
}
