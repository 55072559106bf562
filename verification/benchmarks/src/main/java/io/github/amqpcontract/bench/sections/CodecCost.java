package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.bench.rig.Lab;
import io.github.amqpcontract.bench.rig.Spread;
import io.github.amqpcontract.bench.rig.Table;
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

/** Runs {@link Codecs} under JMH, each in a JVM of its own. */
public final class CodecCost {
    private CodecCost() {}

    public static void run(Lab lab) throws RunnerException {
        lab.print("## Encoding, decoding and validation");
        TimeValue iteration = TimeValue.milliseconds(lab.settings().scaled(400));
        var options = new OptionsBuilder()
                .include(Codecs.class.getName() + "\\..*(" + lab.settings().rows() + ")")
                .forks(1)
                .warmupIterations(6)
                .warmupTime(iteration)
                .measurementIterations(lab.settings().rounds())
                .measurementTime(iteration)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build();
        var table = new Table("One order", List.of("ns", "Bytes allocated"));
        for (RunResult result :
                new Runner(options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT)).run()) {
            Statistics nanos = result.getPrimaryResult().getStatistics();
            var allocated = Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"));
            table.row(
                    "`" + result.getPrimaryResult().getLabel() + "`",
                    List.of(
                            new Spread(nanos.getPercentile(50), nanos.getMin(), nanos.getMax()),
                            Table.number(Math.rint(allocated.getScore()))));
        }
        lab.print(table);
    }
}
