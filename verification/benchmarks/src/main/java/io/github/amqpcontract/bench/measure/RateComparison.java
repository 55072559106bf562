package io.github.amqpcontract.bench.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows of work by columns of rivals. The first column is the one that the ratios are about. */
public final class RateComparison {
    private final BenchEnvironment bench;
    private final Map<String, Map<String, List<RoundSample>>> rows = new LinkedHashMap<>();

    public RateComparison(BenchEnvironment bench) {
        this.bench = bench;
    }

    /** Measures a row, whose trials are keyed by column. */
    public void add(String row, AlternatingRounds.Size size, Map<String, AlternatingRounds.Trial<RoundSample>> trials)
            throws Exception {
        Map<String, List<RoundSample>> results = AlternatingRounds.interleave(bench, row, size, trials);
        if (!results.isEmpty()) {
            rows.put(row, results);
        }
    }

    /** Prints the rates with their ratios, and then the costs. The unit is singular, such as "message". */
    public void print(String unit) {
        List<String> columns = columns();
        if (columns.isEmpty()) {
            return;
        }
        List<String> rivals = columns.subList(1, columns.size());
        List<String> heads = new ArrayList<>(columns);
        rivals.forEach(rival -> heads.add(columns.get(0) + " ÷ " + rival));
        var table = new MarkdownTable("Work (" + unit + "s a second)", heads);
        figures(RoundSample::rate).forEach((row, rates) -> {
            List<String> cells = new ArrayList<>();
            columns.forEach(column -> cells.add(Objects.toString(rates.get(column), "")));
            rivals.forEach(rival -> cells.add(ratio(rates.get(columns.get(0)), rates.get(rival))));
            table.row(row, cells);
        });
        bench.print(table);

        var costs = new MarkdownTable(
                "Each " + unit + ": client CPU in µs / bytes allocated / writes / broker CPU in µs", columns);
        rows.forEach((row, samples) -> costs.row(
                row, columns.stream().map(column -> cost(samples.get(column))).toList()));
        bench.print(costs);
    }

    public void draw(Path svg) throws IOException {
        Files.writeString(svg, BarChart.of(columns(), figures(RoundSample::rate)));
    }

    private List<String> columns() {
        return rows.values().stream()
                .flatMap(row -> row.keySet().stream())
                .distinct()
                .toList();
    }

    private Map<String, Map<String, MedianAndRange>> figures(ToDoubleFunction<RoundSample> figure) {
        Map<String, Map<String, MedianAndRange>> figures = new LinkedHashMap<>();
        rows.forEach((row, columns) ->
                columns.forEach((column, samples) -> figures.computeIfAbsent(row, name -> new LinkedHashMap<>())
                        .put(column, MedianAndRange.of(samples, figure))));
        return figures;
    }

    private static String ratio(@Nullable MedianAndRange first, @Nullable MedianAndRange rival) {
        return first == null || rival == null ? "" : MarkdownTable.ratio(first.median(), rival.median());
    }

    private static String cost(@Nullable List<RoundSample> samples) {
        return samples == null
                ? ""
                : Stream.<ToDoubleFunction<RoundSample>>of(
                                RoundSample::cpuMicros,
                                RoundSample::allocatedBytes,
                                RoundSample::writes,
                                RoundSample::brokerCpuMicros)
                        .map(figure -> MarkdownTable.number(
                                MedianAndRange.of(samples, figure).median()))
                        .collect(Collectors.joining(" / "));
    }
}
