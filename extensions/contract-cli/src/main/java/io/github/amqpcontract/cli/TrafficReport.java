package io.github.amqpcontract.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What {@code verify} found, for scripts and for people.
 *
 * @param unmatched how many saved messages belong to no source
 */
record TrafficReport(List<ObjectNode> sources, long unmatched, boolean strict) {
    boolean isOk() {
        boolean complete = unmatched == 0
                && sources.stream()
                        .allMatch(source -> source.path("messages").asLong() > 0
                                && source.path("unknownFields").isEmpty());
        return total("passed") == total("messages") && (complete || !strict);
    }

    ObjectNode json() {
        ObjectNode result = JsonNodeFactory.instance
                .objectNode()
                .put("ok", isOk())
                .put("messages", total("messages"))
                .put("passed", total("passed"))
                .put("unmatched", unmatched);
        result.putArray("sources").addAll(sources);
        return result;
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        for (JsonNode source : sources) {
            boolean observed = source.path("observed").asBoolean();
            String reason = source.path("reason").asText("");
            lines.add(source.path("source").asText() + ": "
                    + (observed
                            ? share(
                                    source.path("passed").asLong(),
                                    source.path("messages").asLong())
                            : "cannot be observed: " + reason));
            if (observed && !reason.isEmpty()) {
                lines.add("  observed in part: " + reason);
            }
            JsonNode versions = source.path("versions");
            if (source.path("version").asInt() > 1 || versions.size() > (versions.has("1") ? 1 : 0)) {
                versions.properties()
                        .forEach(version -> lines.add("  version " + version.getKey() + ": "
                                + Terminal.count(version.getValue().asLong(), "message")));
            }
            for (JsonNode issue : source.path("issues")) {
                String path = issue.path("path").asText();
                lines.add(counted(
                        issue,
                        (path.isEmpty() ? "" : path + ": ")
                                + issue.path("message").asText()));
                issue.path("example")
                        .properties()
                        .forEach(part -> lines.add(" ".repeat(10) + part.getKey() + ": "
                                + part.getValue().asText("none")));
            }
            source.path("unknownFields")
                    .forEach(field -> lines.add(
                            counted(field, field.path("path").asText() + ": is not in the contract, and is ignored")));
        }
        if (unmatched > 0) {
            lines.add("No source receives " + Terminal.count(unmatched, "message") + ".");
        }
        lines.add("In all: " + share(total("passed"), total("messages")));
        return lines;
    }

    private static String counted(JsonNode finding, String text) {
        return String.format(Locale.ROOT, "%6d  %s", finding.path("count").asLong(), text);
    }

    /** Rounded down, so that 100% means all. */
    private static String share(long passed, long messages) {
        return messages == 0
                ? "no messages"
                : passed + " of " + messages + " passed ("
                        + BigDecimal.valueOf(passed * 1000 / messages, 1)
                                .stripTrailingZeros()
                                .toPlainString() + "%)";
    }

    private long total(String count) {
        return sources.stream().mapToLong(source -> source.path(count).asLong()).sum();
    }
}
