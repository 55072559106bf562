package io.github.amqpcontract.cli.verify;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.dlq.letter.BodyView;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.sensitive.SensitiveValues;
import io.github.amqpcontract.wire.MessageVersion;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** How one subject's messages fared. Guarded by its own lock, since messages arrive on the connection's threads. */
public final class TrafficTally {
    private static final int SHOWN = 10;
    /** Messages can bring any number of different names, and memory must not grow with them. */
    private static final int KEPT = 1_000;

    private static final int EXAMPLE_BYTES = 1_000;

    private record Finding(String path, String message) {}

    private final TrafficSubject subject;
    private final boolean showValues;
    private final boolean reveal;
    private final SensitivePaths sensitive;
    private final Map<Integer, Long> versions = new TreeMap<>();
    private final Map<Finding, Long> issues = new LinkedHashMap<>();
    private final Map<Finding, ObjectNode> examples = new HashMap<>();
    private final Map<String, Long> unknown = new LinkedHashMap<>();
    private boolean observed;
    private String gap = "";
    private long messages;
    private long passed;

    public TrafficTally(TrafficSubject subject, boolean showValues, boolean reveal) {
        this.subject = subject;
        this.showValues = showValues;
        this.reveal = reveal;
        this.sensitive = subject.cases().stream()
                .map(SensitivePaths::of)
                .reduce(SensitivePaths.of(subject.schema()), SensitivePaths::and);
    }

    public TrafficSubject subject() {
        return subject;
    }

    synchronized void observe() {
        observed = true;
    }

    synchronized void gap(String why) {
        gap = why;
    }

    synchronized void add(Encoded message) {
        messages++;
        Schema<?> schema = subject.schema();
        Result<?, ValidationError> decoded = schema.decode(message);
        List<Issue> found = decoded.match(
                payload -> List.of(),
                ValidationError::issues,
                cause -> List.of(Issue.of("", "cannot be read: " + cause)));
        passed += decoded.isOk() ? 1 : 0;
        MessageVersion.of(message).ifPresent(version -> count(versions, version));
        if (!found.isEmpty()) {
            countIssues(found, message);
        }
        // Which case a message was meant as shows only once it is decoded.
        Optional<Schema<?>> fitting = subject.cases().isEmpty()
                ? Optional.of(schema)
                : subject.cases().stream()
                        .filter(member -> decoded.isOk() && member.type().isInstance(decoded.getOrThrow()))
                        .findFirst();
        fitting.flatMap(reader -> MessageVersion.writtenAs(reader, message))
                .ifPresent(written -> UnknownFields.in(message, written).forEach(path -> count(unknown, path)));
    }

    private void countIssues(List<Issue> found, Encoded message) {
        SensitiveValues values = SensitiveValues.of(sensitive, message);
        Set<Finding> counted = new HashSet<>();
        for (Issue issue : found) {
            Finding finding = new Finding(
                    IssueRedaction.path(issue.path()), values.mask(IssueRedaction.message(issue.message())));
            if (counted.add(finding) && count(issues, finding) && showValues) {
                examples.computeIfAbsent(
                        finding,
                        unused -> reveal
                                ? example(issue.toString(), message)
                                : example(values.mask(issue.toString()), values.maskedMessage()));
            }
        }
    }

    @CanIgnoreReturnValue
    private static <K> boolean count(Map<K, Long> counts, K key) {
        boolean hasRoom = counts.size() < KEPT || counts.containsKey(key);
        if (hasRoom) {
            counts.merge(key, 1L, Long::sum);
        }
        return hasRoom;
    }

    private static ObjectNode example(String issue, Encoded message) {
        BodyView body = BodyView.of(message, BodyView.isBinary(message), EXAMPLE_BYTES);
        return JsonNodeFactory.instance
                .objectNode()
                .put("issue", issue)
                .put("id", message.messageId().orElse(null))
                .put("routingKey", message.routingKey())
                .put(body.base64() ? "bodyBase64" : "body", body.cut() ? body.text() + "..." : body.text());
    }

    /** The state so far, as {@code --json} prints it. */
    public synchronized ObjectNode report() {
        ObjectNode report = JsonNodeFactory.instance
                .objectNode()
                .put("source", subject.name())
                .put("observed", observed)
                .put("reason", gap.isEmpty() ? null : gap)
                .put("messages", messages)
                .put("passed", passed);
        ObjectNode byVersion = report.putObject("versions");
        versions.forEach((version, count) -> byVersion.put(version.toString(), count));
        report.put("version", subject.schema().version());
        ArrayNode commonest = report.putArray("issues");
        for (Map.Entry<Finding, Long> issue : commonest(issues)) {
            ObjectNode entry = commonest
                    .addObject()
                    .put("path", issue.getKey().path)
                    .put("message", issue.getKey().message)
                    .put("count", issue.getValue());
            Optional.ofNullable(examples.get(issue.getKey())).ifPresent(example -> entry.set("example", example));
        }
        ArrayNode fields = report.putArray("unknownFields");
        commonest(unknown)
                .forEach(field -> fields.addObject().put("path", field.getKey()).put("count", field.getValue()));
        return report;
    }

    private static <K> List<Map.Entry<K, Long>> commonest(Map<K, Long> counts) {
        return counts.entrySet().stream()
                .sorted(Map.Entry.<K, Long>comparingByValue().reversed())
                .limit(SHOWN)
                .toList();
    }
}
