package io.github.amqpcontract.bench.measure;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws a comparison as SVG: a panel of bars for each row, on a scale of its own. */
final class BarChart {
    private static final int PANEL_WIDTH = 400;
    private static final int BAR_LEFT = 125;
    private static final int LONGEST_BAR = 205;
    private static final int LINE = 24;
    private static final int TOP = 44;

    private final StringBuilder svg = new StringBuilder();

    private BarChart() {}

    static String of(List<String> columns, Map<String, Map<String, MedianAndRange>> rows) {
        int panelHeight = (columns.size() + 2) * LINE;
        int height = TOP + (rows.size() + 1) / 2 * panelHeight;
        var chart = new BarChart();
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='sans-serif' font-size='13' fill='#222'>",
                2 * PANEL_WIDTH, height);
        chart.add("<rect width='100%%' height='100%%' fill='#fff'/>");
        chart.add("<text x='10' y='22'>Messages a second. A bar is the median, and its line runs from the slowest round"
                + " to the fastest.</text>");
        int index = 0;
        for (var row : rows.entrySet()) {
            chart.add("<g transform='translate(%d %d)'>", index % 2 * PANEL_WIDTH, TOP + index / 2 * panelHeight);
            chart.panel(row.getKey(), row.getValue(), columns.get(0));
            chart.add("</g>");
            index++;
        }
        chart.add("</svg>");
        return chart.svg.toString();
    }

    private void panel(String title, Map<String, MedianAndRange> bars, String highlighted) {
        double scale = LONGEST_BAR
                / bars.values().stream()
                        .mapToDouble(MedianAndRange::highest)
                        .max()
                        .orElseThrow();
        add("<text x='10' y='14' font-weight='bold'>%s</text>", title);
        int y = LINE;
        for (var bar : bars.entrySet()) {
            MedianAndRange rate = bar.getValue();
            add("<text x='%d' y='%d' text-anchor='end'>%s</text>", BAR_LEFT - 8, y + 14, bar.getKey());
            add(
                    "<rect x='%d' y='%d' width='%.1f' height='18' fill='%s'/>",
                    BAR_LEFT, y, rate.median() * scale, bar.getKey().equals(highlighted) ? "#f08a3c" : "#b8c0c8");
            double end = BAR_LEFT + rate.highest() * scale;
            add("<path d='M%.1f %dH%.1f' stroke='#222'/>", BAR_LEFT + rate.lowest() * scale, y + 9, end);
            add("<text x='%.1f' y='%d'>%s</text>", end + 6, y + 14, MarkdownTable.number(rate.median()));
            y += LINE;
        }
    }

    @FormatMethod
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
