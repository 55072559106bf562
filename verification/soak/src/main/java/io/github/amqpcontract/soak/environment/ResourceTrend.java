package io.github.amqpcontract.soak.environment;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** A process's live heap and thread count over a run. Guarded by its own monitor. */
final class ResourceTrend {
    private record Sample(long heapBytes, long threads) {}

    private final List<Sample> samples = new ArrayList<>();

    synchronized void add(long heapBytes, long threads) {
        samples.add(new Sample(heapBytes, threads));
    }

    /** The median of each third of the run shows a leak. */
    @Override
    public synchronized String toString() {
        if (samples.size() < 3) {
            return "too few samples";
        }
        return "live heap MiB " + trend(Sample::heapBytes, 1 << 20, "%.1f") + ", threads "
                + trend(Sample::threads, 1, "%.0f");
    }

    private String trend(ToLongFunction<Sample> measure, double unit, String format) {
        List<String> medians = new ArrayList<>();
        for (int third = 0; third < 3; third++) {
            long[] values = samples.subList(third * samples.size() / 3, (third + 1) * samples.size() / 3).stream()
                    .mapToLong(measure)
                    .sorted()
                    .toArray();
            medians.add(format.formatted(values[values.length / 2] / unit));
        }
        long peak = samples.stream().mapToLong(measure).max().orElseThrow();
        return String.join(" > ", medians) + " (peak " + format.formatted(peak / unit) + ")";
    }
}
