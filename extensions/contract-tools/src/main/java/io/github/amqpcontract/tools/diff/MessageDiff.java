package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares two versions of one message. While both are deployed, new readers get old messages and old readers get new
 * ones, and each validates what it gets.
 */
final class MessageDiff {
    /** The message's name in findings, and who reads it where. */
    record Subject(String name, String readers, List<String> queues) {}

    enum Victims {
        OLD,
        NEW,
        BOTH;

        List<String> of(String readers) {
            return switch (this) {
                case OLD -> List.of("old " + readers);
                case NEW -> List.of("new " + readers);
                case BOTH -> List.of("old " + readers, "new " + readers);
            };
        }
    }

    /** Each holds all the values of those before it. */
    private static final List<String> INTEGERS = List.of("int8", "int16", "int32", "int64", "");

    private final Subject subject;
    private final List<Finding> findings = new ArrayList<>();
    private final IdentityHashMap<JsonNode, Set<JsonNode>> compared = new IdentityHashMap<>();

    private MessageDiff(Subject subject) {
        this.subject = subject;
    }

    static List<Finding> between(
            ExportedDocument old, String was, ExportedDocument current, String now, Subject subject) {
        MessageDiff diff = new MessageDiff(subject);
        OldSchema before = new OldSchema(old, old.message(was).path("payload"));
        OldSchema after = new OldSchema(current, current.message(now).path("payload"));
        if (!old.contentType(was).equals(current.contentType(now))) {
            String description = "changed from " + old.contentType(was) + " to " + current.contentType(now);
            diff.breaks(Victims.BOTH, "format-changed", "", description);
            return diff.findings;
        }
        diff.compare("", before, after);
        diff.headers(
                new OldSchema(old, old.message(was).path("headers")),
                new OldSchema(current, current.message(now).path("headers")));
        return diff.findings.stream().distinct().toList();
    }

    /** Headers are listed by case only where the cases differ in them. The payload tells of cases that come and go. */
    private void headers(OldSchema before, OldSchema after) {
        Map<String, OldSchema> was = before.cases();
        Map<String, OldSchema> now = after.cases();
        if (was.isEmpty() && now.isEmpty()) {
            fields("headers", before, after);
        }
        for (String name : (was.isEmpty() ? now : was).keySet()) {
            if (was.isEmpty() || now.isEmpty() || now.containsKey(name)) {
                fields("(" + name + ").headers", was.getOrDefault(name, before), now.getOrDefault(name, after));
            }
        }
    }

    private void compare(String path, OldSchema before, OldSchema after) {
        if (before.first("schemaFormat").isTextual()
                || after.first("schemaFormat").isTextual()) {
            otherLanguage(path, before, after);
            return;
        }
        units(path, before, after);
        if (!before.cases().isEmpty() && !after.cases().isEmpty()) {
            cases(path, before.cases(), after.cases());
        } else if (!isComparable(path, before, after)) {
            return;
        }
        values(path, before.values(), after.values());
        for (ConstraintDiff.Difference difference : ConstraintDiff.between(before, after)) {
            if (difference.tighter()) {
                breaks(Victims.NEW, "constraint-tightened", path, difference.description());
            } else {
                report(false, Victims.OLD, "constraint-loosened", path, difference.description());
            }
        }
        if (isFirstMeeting(before, after)) {
            fields(path, before, after);
            elements(path + "[]", before, after, "items");
            elements(path + "[]", before, after, "additionalProperties");
            keys(path, before, after);
        }
    }

    /** A schema that is not JSON Schema. Of those, only the protobuf that contract-protobuf writes can be compared. */
    private void otherLanguage(String path, OldSchema before, OldSchema after) {
        Optional<ProtoFile> was = ProtoFile.parse(before.first("schema").asText());
        Optional<ProtoFile> now = ProtoFile.parse(after.first("schema").asText());
        if (was.isPresent() && now.isPresent()) {
            ProtoDiff.between(was.get(), now.get(), this::report);
        } else if (!before.first("schema").equals(after.first("schema"))) {
            report(
                    false,
                    Victims.BOTH,
                    "schema-changed",
                    path,
                    "has another schema, in a language that diff cannot compare");
        }
    }

    /** The unit of a time that is written as a number. Documents of earlier releases name none. */
    private void units(String path, OldSchema before, OldSchema after) {
        String was = before.first("x-unit").asText();
        String now = after.first("x-unit").asText();
        if (!was.isEmpty() && !now.isEmpty() && !was.equals(now)) {
            breaks(Victims.BOTH, "retyped", path, "changed from " + was + " to " + now);
        }
    }

    /** Ends recursion, and names a change to a shared type once. */
    private boolean isFirstMeeting(OldSchema before, OldSchema after) {
        return compared.computeIfAbsent(
                        before.definition(), unused -> Collections.newSetFromMap(new IdentityHashMap<>()))
                .add(after.definition());
    }

    /** Reports a change of type. */
    private boolean isComparable(String path, OldSchema before, OldSchema after) {
        if (before.toString().equals(after.toString())) {
            return true;
        }
        String description = "changed from " + before + " to " + after;
        boolean newReadsOld = holds(after, before);
        boolean oldReadsNew = holds(before, after);
        if (newReadsOld && oldReadsNew) {
            report(false, Victims.BOTH, "retyped", path, description + ", which may round it");
            return true;
        }
        breaks(newReadsOld ? Victims.OLD : oldReadsNew ? Victims.NEW : Victims.BOTH, "retyped", path, description);
        return before.type().equals(after.type())
                && before.cases().isEmpty()
                && after.cases().isEmpty();
    }

    /** Whether every value of the second type can be read as the first. */
    private static boolean holds(OldSchema reader, OldSchema written) {
        return switch (reader.type()) {
            case "" -> reader.cases().isEmpty() && reader.format().isEmpty();
            case "number" -> written.type().equals("number") || written.type().equals("integer");
            case "integer" ->
                written.type().equals("integer")
                        && INTEGERS.indexOf(reader.format()) > INTEGERS.indexOf(written.format());
            case "string" -> written.type().equals("string") && reader.format().isEmpty();
            default -> false;
        };
    }

    private void cases(String path, Map<String, OldSchema> before, Map<String, OldSchema> after) {
        before.forEach((name, was) -> {
            OldSchema now = after.get(name);
            if (now == null) {
                breaks(Victims.NEW, "case-removed", path, "lost the case \"" + name + "\"");
            } else {
                compare(path + "(" + name + ")", was, now);
            }
        });
        after.keySet().stream()
                .filter(name -> !before.containsKey(name))
                .forEach(name -> breaks(Victims.OLD, "case-added", path, "gained the case \"" + name + "\""));
    }

    private void values(String path, Set<String> before, Set<String> after) {
        if (before.isEmpty() != after.isEmpty()) {
            breaks(
                    before.isEmpty() ? Victims.NEW : Victims.OLD,
                    "retyped",
                    path,
                    before.isEmpty() ? "is now limited to " + after : "is no longer limited to " + before);
            return;
        }
        before.stream()
                .filter(value -> !after.contains(value))
                .forEach(value -> breaks(Victims.NEW, "enum-value-removed", path, "lost the enum value " + value));
        after.stream()
                .filter(value -> !before.contains(value))
                .forEach(value -> breaks(Victims.OLD, "enum-value-added", path, "gained the enum value " + value));
    }

    /** A field's null reads as absent, so only whether it is required counts. */
    private void fields(String path, OldSchema before, OldSchema after) {
        Map<String, OldSchema> was = before.fields();
        Map<String, OldSchema> now = after.fields();
        String prefix = path.isEmpty() ? "" : path + ".";
        was.forEach((name, old) -> {
            OldSchema current = now.get(name);
            boolean required = before.requires(name);
            if (current == null) {
                String description = required ? "was required, and is removed" : "was optional, and is no longer sent";
                report(required, Victims.OLD, "field-removed", prefix + name, description);
                return;
            }
            if (required && !after.requires(name)) {
                breaks(Victims.OLD, "field-made-optional", prefix + name, "is no longer required");
            } else if (!required && after.requires(name) && !wasNeverListed(before, after)) {
                breaks(Victims.NEW, "field-made-required", prefix + name, "is now required");
            }
            compare(prefix + name, old, current);
        });
        now.keySet().stream()
                .filter(name -> !was.containsKey(name) && after.requires(name))
                .forEach(name -> breaks(Victims.NEW, "field-added", prefix + name, "is added as required"));
    }

    /** Whether the old document is from a release that left out the required fields of a class with a builder. */
    private static boolean wasNeverListed(OldSchema before, OldSchema after) {
        return after.first(JsonSchemas.BUILDER).asBoolean()
                && before.first(JsonSchemas.BUILDER).isMissingNode()
                && before.first("title").equals(after.first("title"));
    }

    private void elements(String path, OldSchema before, OldSchema after, String keyword) {
        if (!before.first(keyword).isObject() && !after.first(keyword).isObject()) {
            return;
        }
        OldSchema was = before.child(keyword);
        OldSchema now = after.child(keyword);
        if (was.isNullable() && !now.isNullable()) {
            breaks(Victims.NEW, "field-made-required", path, "may no longer be null");
        } else if (!was.isNullable() && now.isNullable()) {
            breaks(Victims.OLD, "field-made-optional", path, "may now be null");
        }
        compare(path, was, now);
    }

    private void keys(String path, OldSchema before, OldSchema after) {
        if (!before.first("propertyNames").isMissingNode()
                || !after.first("propertyNames").isMissingNode()) {
            compare(path + "[key]", before.keys(), after.keys());
        }
    }

    private void breaks(Victims victims, String kind, String path, String description) {
        report(true, victims, kind, path, description);
    }

    private void report(boolean breaking, Victims victims, String kind, String path, String description) {
        String where = path.isEmpty() ? subject.name() : subject.name() + " " + path;
        findings.add(new Finding(breaking, kind, where, description, victims.of(subject.readers()), subject.queues()));
    }
}
