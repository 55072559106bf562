package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import java.util.List;
import java.util.Objects;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs {@link CodecBenchmarks} under JMH, each in a JVM of its own. */
public final class CodecCost {
    private CodecCost() {}

    public static void run(BenchEnvironment bench) throws RunnerException {
        bench.print("## Encoding, decoding and validation");
        TimeValue iteration = TimeValue.milliseconds(bench.settings().scaled(400));
        var options = new OptionsBuilder()
                .include(CodecBenchmarks.class.getName() + "\\..*("
                        + bench.settings().rows() + ")")
                .forks(1)
                .warmupIterations(6)
                .warmupTime(iteration)
                .measurementIterations(bench.settings().rounds())
                .measurementTime(iteration)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build();
        var table = new MarkdownTable("One order", List.of("ns", "Bytes allocated"));
        for (RunResult result :
                new Runner(options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT)).run()) {
            Statistics nanos = result.getPrimaryResult().getStatistics();
            var allocated = Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"));
            table.row(
                    "`" + result.getPrimaryResult().getLabel() + "`",
                    List.of(
                            new MedianAndRange(nanos.getPercentile(50), nanos.getMin(), nanos.getMax()),
                            MarkdownTable.number(Math.rint(allocated.getScore()))));
        }
        bench.print(table);
    }
}
