package io.github.amqpcontract.bench.measure;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** One figure over several rounds. */
public record MedianAndRange(double median, double lowest, double highest) {
    public static <R> MedianAndRange of(List<R> rounds, ToDoubleFunction<R> figure) {
        double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
        int last = sorted.length - 1;
        return new MedianAndRange((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    @Override
    public String toString() {
        return MarkdownTable.number(median) + " (" + MarkdownTable.number(lowest) + "–" + MarkdownTable.number(highest)
                + ")";
    }
}
