package io.github.amqpcontract.bench.rig;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** One figure over several rounds. */
public record Spread(double median, double lowest, double highest) {
    public static <R> Spread of(List<R> rounds, ToDoubleFunction<R> figure) {
        double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
        int last = sorted.length - 1;
        return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    @Override
    public String toString() {
        return Table.number(median) + " (" + Table.number(lowest) + "–" + Table.number(highest) + ")";
    }
}
