package io.github.amqpcontract.bench.rig;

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
public final class Comparison {
    private final Lab lab;
    private final Map<String, Map<String, List<Sample>>> rows = new LinkedHashMap<>();

    public Comparison(Lab lab) {
        this.lab = lab;
    }

    /** Measures a row, whose trials are keyed by column. */
    public void add(String row, Rounds.Size size, Map<String, Rounds.Trial<Sample>> trials) throws Exception {
        Map<String, List<Sample>> results = Rounds.interleave(lab, row, size, trials);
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
        var table = new Table("Work (" + unit + "s a second)", heads);
        figures(Sample::rate).forEach((row, rates) -> {
            List<String> cells = new ArrayList<>();
            columns.forEach(column -> cells.add(Objects.toString(rates.get(column), "")));
            rivals.forEach(rival -> cells.add(ratio(rates.get(columns.get(0)), rates.get(rival))));
            table.row(row, cells);
        });
        lab.print(table);

        var costs =
                new Table("Each " + unit + ": client CPU in µs / bytes allocated / writes / broker CPU in µs", columns);
        rows.forEach((row, samples) -> costs.row(
                row, columns.stream().map(column -> cost(samples.get(column))).toList()));
        lab.print(costs);
    }

    public void draw(Path svg) throws IOException {
        Files.writeString(svg, Chart.of(columns(), figures(Sample::rate)));
    }

    private List<String> columns() {
        return rows.values().stream()
                .flatMap(row -> row.keySet().stream())
                .distinct()
                .toList();
    }

    private Map<String, Map<String, Spread>> figures(ToDoubleFunction<Sample> figure) {
        Map<String, Map<String, Spread>> figures = new LinkedHashMap<>();
        rows.forEach((row, columns) -> columns.forEach((column, samples) ->
                figures.computeIfAbsent(row, name -> new LinkedHashMap<>()).put(column, Spread.of(samples, figure))));
        return figures;
    }

    private static String ratio(@Nullable Spread first, @Nullable Spread rival) {
        return first == null || rival == null ? "" : Table.ratio(first.median(), rival.median());
    }

    private static String cost(@Nullable List<Sample> samples) {
        return samples == null
                ? ""
                : Stream.<ToDoubleFunction<Sample>>of(
                                Sample::cpuMicros, Sample::allocatedBytes, Sample::writes, Sample::brokerCpuMicros)
                        .map(figure -> Table.number(Spread.of(samples, figure).median()))
                        .collect(Collectors.joining(" / "));
    }
}
