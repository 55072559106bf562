package io.github.amqpcontract.bench.measure;

import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Rows that each have rivals of their own. A row's first trial is ours, and its second is the one that a floor is about.
 * Any further ones show where the limit lies.
 */
public final class RatioTable {
    private final BenchEnvironment bench;
    private final MarkdownTable ratios =
            new MarkdownTable("Work", List.of("Ours, a second", "Beside", "A second", "Ratio", "Floor"));
    private final MarkdownTable costs = new MarkdownTable(
            "For each", List.of("Client CPU, µs", "Broker CPU, µs", "Database CPU, µs", "Bytes allocated", "Writes"));

    public RatioTable(BenchEnvironment bench) {
        this.bench = bench;
    }

    /** Measures a row that has no floor. */
    public void add(String row, Size size, Rivals rivals) throws Exception {
        add(row, 0, size, rivals);
    }

    /** Measures a row whose ratio should be at least {@code floor}. */
    public void add(String row, double floor, Size size, Rivals rivals) throws Exception {
        Map<String, Trial<RoundSample>> trials = rivals.byName();
        Map<String, List<RoundSample>> results = AlternatingRounds.interleave(bench, row, size, trials);
        List<String> names = List.copyOf(trials.keySet());
        List<RoundSample> ours = results.get(names.get(0));
        boolean first = true;
        for (String rival : names.subList(1, names.size())) {
            List<RoundSample> theirs = results.get(rival);
            if (ours != null && theirs != null) {
                MedianAndRange ratio = ratio(ours, theirs);
                String verdict = floor > 0 && rival.equals(names.get(1)) ? verdict(ratio.median(), floor) : "";
                ratios.row(
                        first ? row : "",
                        List.of(
                                first ? median(ours, RoundSample::rate) : "",
                                rival,
                                median(theirs, RoundSample::rate),
                                twoPlaces(ratio),
                                verdict));
                System.err.println(row + " ÷ " + rival + ": " + twoPlaces(ratio) + " " + verdict);
                first = false;
            }
        }
        results.forEach((name, rounds) -> costs.row(row + ": " + name, costsOf(rounds)));
    }

    public void print() {
        bench.print(ratios);
        bench.print(costs);
    }

    /** Rivals are compared within each round, because the machine's speed drifts from one round to the next. */
    private static MedianAndRange ratio(List<RoundSample> ours, List<RoundSample> theirs) {
        return MedianAndRange.of(
                IntStream.range(0, ours.size()).boxed().toList(),
                round -> ours.get(round).rate() / theirs.get(round).rate());
    }

    private static String twoPlaces(MedianAndRange ratio) {
        return String.format(Locale.ROOT, "%.2f (%.2f–%.2f)", ratio.median(), ratio.lowest(), ratio.highest());
    }

    private static String verdict(double ratio, double floor) {
        return floor + (ratio >= floor ? ", met" : ", missed");
    }

    private static List<String> costsOf(List<RoundSample> rounds) {
        return List.of(
                median(rounds, RoundSample::cpuMicros),
                median(rounds, RoundSample::brokerCpuMicros),
                median(rounds, RoundSample::databaseCpuMicros),
                median(rounds, RoundSample::allocatedBytes),
                median(rounds, RoundSample::writes));
    }

    private static String median(List<RoundSample> rounds, ToDoubleFunction<RoundSample> figure) {
        return MarkdownTable.number(MedianAndRange.of(rounds, figure).median());
    }
}
