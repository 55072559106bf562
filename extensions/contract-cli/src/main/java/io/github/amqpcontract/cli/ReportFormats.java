package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.dlq.Report;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A dead-letter report, for people and for scripts. */
final class ReportFormats {
    private static final String UNKNOWN = "-";

    private ReportFormats() {}

    static List<String> table(Report report) {
        if (report.groups().isEmpty()) {
            return List.of();
        }
        String row = "%7s  %-" + width(report, ReportFormats::queue) + "s  %-" + width(report, Report.Group::kind)
                + "s  %-20s  %s";
        List<String> rows = new ArrayList<>();
        rows.add(String.format(row, "COUNT", "QUEUE", "KIND", "OLDEST", "REASON"));
        for (Report.Group group : report.groups()) {
            String oldest = group.oldest()
                    .map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
                    .orElse(UNKNOWN);
            rows.add(String.format(row, group.count(), queue(group), group.kind(), oldest, group.reason()));
        }
        return rows;
    }

    static String failure(Report.Group group) {
        return "Left " + Terminal.count(group.count(), "letter")
                + group.queue().map(queue -> " from \"" + queue + "\"").orElse("") + ": " + group.reason();
    }

    static ObjectNode json(Report report) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("total", report.total())
                .put("selected", report.selected())
                .put("removed", report.removed());
        addAll(report.groups(), json.putArray("groups"));
        addAll(report.failures(), json.putArray("failures"));
        return json;
    }

    private static void addAll(List<Report.Group> groups, ArrayNode array) {
        groups.forEach(group -> array.addObject()
                .put("count", group.count())
                .put("queue", group.queue().orElse(null))
                .put("kind", group.kind())
                .put("reason", group.reason())
                .put("oldest", group.oldest().map(Instant::toString).orElse(null)));
    }

    private static String queue(Report.Group group) {
        return group.queue().orElse(UNKNOWN);
    }

    private static int width(Report report, Function<Report.Group, String> column) {
        return report.groups().stream().map(column).mapToInt(String::length).reduce("QUEUE".length(), Math::max);
    }
}
