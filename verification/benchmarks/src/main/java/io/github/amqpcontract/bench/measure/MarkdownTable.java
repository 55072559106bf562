package io.github.amqpcontract.bench.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** A Markdown table whose first column is text, and the others figures. */
public final class MarkdownTable {
    private final StringBuilder text = new StringBuilder();

    public MarkdownTable(String first, List<String> others) {
        row(first, others);
        text.append("|---|").append("--:|".repeat(others.size())).append('\n');
    }

    public void row(String first, List<?> others) {
        text.append("| ").append(first).append(" |");
        others.forEach(cell -> text.append(' ').append(cell).append(" |"));
        text.append('\n');
    }

    /** To three digits, which is more than any of these measurements can promise. */
    public static String number(double value) {
        if (Double.isNaN(value)) {
            return "?";
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    public static String ratio(double value, double other) {
        return String.format(Locale.ROOT, "%.2f", value / other);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
