package io.github.amqpcontract.tools.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.amqpcontract.tools.diff.Obstacle.Direction;
import io.github.amqpcontract.tools.document.ExportedMessage;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what keeps one reader from reading every message of one writer. It goes by what the reader really does: versions,
 * aliases, other spellings, defaults and leniency. {@code diff} asks in both directions, and {@code can-deploy} in one. Used once.
 */
public final class ReadCheck {
    private enum Position {
        BODY,
        HEADER,
        MAP_KEY
    }

    private final ExportedMessage writer;
    private final Direction direction;
    private final List<Verdict> verdicts = new ArrayList<>();
    private final Set<String> visited = new LinkedHashSet<>();
    private final Set<List<List<String>>> compared = new HashSet<>();

    /** The reader's message for the writer's version. */
    private final ExportedMessage reader;

    ReadCheck(ExportedMessage writer, ExportedMessage reader, Direction direction) {
        Optional<ExportedMessage> ofVersion = reader.inVersion(writer.version());
        this.writer = writer;
        this.reader = ofVersion.orElse(reader);
        this.direction = direction;
        if (reader.isPlainBytes()) {
            return;
        }
        if (ofVersion.isEmpty()) {
            Obstacle obstacle = writer.version() < reader.version() ? Obstacle.EARLIER_VERSION : Obstacle.LATER_VERSION;
            report(obstacle, "", writer.version(), reader.version());
        } else {
            message(writer.version() == reader.version() ? "" : "(version " + writer.version() + ")");
        }
    }

    /** Between the messages of two services. */
    public static List<Verdict> between(ExportedMessage writer, ExportedMessage reader) {
        return new ReadCheck(writer, reader, Direction.BETWEEN_SERVICES).verdicts();
    }

    List<Verdict> verdicts() {
        return verdicts.stream().distinct().toList();
    }

    /** The paths of both messages, each after those inside it. */
    Set<String> paths() {
        return visited;
    }

    void report(Obstacle obstacle, String path, Object... details) {
        obstacle.verdict(direction, path, details).ifPresent(verdicts::add);
    }

    private void message(String path) {
        if (!writer.contentType().equals(reader.contentType())) {
            report(Obstacle.OTHER_FORMAT, path, writer.contentType(), reader.contentType());
            return;
        }
        ResolvedSchema written = writer.payload();
        ResolvedSchema read = reader.payload();
        if (written.first("schemaFormat").isPresent()
                || read.first("schemaFormat").isPresent()) {
            otherLanguage(path, written.json("schema"), read.json("schema"));
        } else {
            value(path, written, read, Position.BODY);
        }
        headers(path, writer.headers(), reader.headers());
    }

    /** A schema that is not JSON Schema. Of those, only the protobuf that contract-protobuf writes can be compared. */
    private void otherLanguage(String path, JsonNode written, JsonNode read) {
        Optional<ProtoFile> sent = ProtoFile.parse(written.asText());
        Optional<ProtoFile> taken = ProtoFile.parse(read.asText());
        if (sent.isPresent() && taken.isPresent()) {
            verdicts.addAll(ProtoDiff.between(path, sent.get(), taken.get(), direction));
        } else if (!written.equals(read)) {
            report(Obstacle.OTHER_SCHEMA, path);
        }
    }

    /** Headers are listed by case only where the cases differ in them. The payload tells of cases that come and go. */
    private void headers(String path, ResolvedSchema written, ResolvedSchema read) {
        Map<String, ResolvedSchema> sent = written.cases();
        Map<String, ResolvedSchema> taken = read.cases();
        if (sent.isEmpty() && taken.isEmpty()) {
            fields(inside(path, "headers"), written, read, Position.HEADER);
        }
        for (String name : (sent.isEmpty() ? taken : sent).keySet()) {
            if (taken.isEmpty() || taken.containsKey(name)) {
                fields(
                        path + "(" + name + ").headers",
                        sent.getOrDefault(name, written),
                        taken.getOrDefault(name, read),
                        Position.HEADER);
            }
        }
    }

    private void value(String path, ResolvedSchema written, ResolvedSchema read, Position position) {
        if (isCustom(read) && !isCustom(written)) {
            report(Obstacle.OWN_DESERIALIZER, path);
        }
        Map<String, ResolvedSchema> sent = written.cases();
        Map<String, ResolvedSchema> taken = read.cases();
        if (!sent.isEmpty()) {
            // A reader of one record passes over the field that names the case.
            sent.forEach((name, member) -> {
                ResolvedSchema counterpart = taken.isEmpty() ? read : taken.get(name);
                if (counterpart == null) {
                    report(Obstacle.UNKNOWN_CASE, path, name);
                } else {
                    value(path + "(" + name + ")", member, counterpart, position);
                }
            });
            if (!taken.isEmpty()) {
                ConstraintCheck.compare(path, written, read, this);
            }
        } else if (!taken.isEmpty()) {
            report(Obstacle.OTHER_TYPE, path, form(written), "one of " + String.join(", ", taken.keySet()));
        } else if (hasReadableType(path, written, read, position)) {
            constants(path, written, read, position);
            ConstraintCheck.compare(path, written, read, this);
            if (!form(read).isAnything() && isFirstMeeting(written, read)) {
                fields(path, written, read, position);
                read.child("items").ifPresent(item -> element(path + "[]", childOf(written, "items"), item));
                read.child("additionalProperties").ifPresent(entry -> entries(path, written, read, entry));
            }
        }
        visited.add(path);
    }

    private static boolean isCustom(ResolvedSchema schema) {
        return schema.text(JsonSchemas.READ_AS).equals(JsonSchemas.CUSTOM);
    }

    /** Whether the writer's document is certain to have every keyword that this release exports. */
    private boolean isWriterCurrent() {
        return writer.document().service().isPresent();
    }

    private ScalarForm form(ResolvedSchema schema) {
        return ScalarForm.of(schema, isWriterCurrent());
    }

    private boolean hasReadableType(String path, ResolvedSchema written, ResolvedSchema read, Position position) {
        // Documents of earlier releases name no unit for a time that is written as a number.
        String sentUnit = written.text(JsonSchemas.UNIT);
        String takenUnit = read.text(JsonSchemas.UNIT);
        if (!sentUnit.isEmpty() && !takenUnit.isEmpty() && !sentUnit.equals(takenUnit)) {
            report(Obstacle.OTHER_TYPE, path, sentUnit, takenUnit);
        }
        ScalarForm sent = position == Position.HEADER ? form(written).inHeader() : form(written);
        ScalarForm taken = position == Position.HEADER ? form(read).inHeader() : form(read);
        // An enum of numbers reads no text, however lenient the schema is.
        if (!taken.holds(sent, reader.isLenient() && read.values().isEmpty())) {
            report(Obstacle.OTHER_TYPE, path, sent, taken);
            return sent.type().equals(taken.type());
        }
        if (sent.type().equals("number")
                && taken.type().equals("number")
                && !sent.format().equals(taken.format())) {
            report(taken.format().equals("float") ? Obstacle.BEYOND_A_FLOAT : Obstacle.ROUNDED, path, sent, taken);
        }
        return true;
    }

    private void constants(String path, ResolvedSchema written, ResolvedSchema read, Position position) {
        List<String> known = spelled(read);
        if (known.isEmpty()) {
            return;
        }
        boolean tolerant = reader.hasOurReader()
                && position != Position.MAP_KEY
                && read.first("const").isEmpty();
        JsonNode fallback = tolerant ? read.json(JsonSchemas.ENUM_DEFAULT) : MissingNode.getInstance();
        if (written.values().isEmpty()
                && (fallback.isMissingNode() || read.types().isEmpty())) {
            report(Obstacle.ANY_VALUE, path, "", known);
        }
        for (JsonNode value : written.values()) {
            boolean otherSpelling = tolerant
                    && value.isTextual()
                    && (read.json(JsonSchemas.ENUM_ALIASES).has(value.asText())
                            || known.stream()
                                            .filter(spell(value)::equalsIgnoreCase)
                                            .count()
                                    == 1);
            if (!known.contains(spell(value)) && !otherSpelling) {
                report(
                        fallback.isMissingNode() ? Obstacle.UNKNOWN_VALUE : Obstacle.DEFAULTED_VALUE,
                        path,
                        spell(value),
                        fallback);
            }
        }
    }

    private static List<String> spelled(ResolvedSchema schema) {
        return schema.values().stream().map(ReadCheck::spell).toList();
    }

    private static String spell(JsonNode value) {
        return value.canConvertToExactIntegral() ? value.bigIntegerValue().toString() : value.toString();
    }

    /** Ends recursion, and names a change to a shared type once. */
    private boolean isFirstMeeting(ResolvedSchema written, ResolvedSchema read) {
        return compared.add(Stream.of(written, read)
                .map(schema ->
                        schema.structure().stream().map(DocumentNode::place).toList())
                .toList());
    }

    private void fields(String path, ResolvedSchema written, ResolvedSchema read, Position position) {
        ObjectFields sent = new ObjectFields(written, writer.hasOurReader());
        ObjectFields taken = new ObjectFields(read, reader.hasOurReader());
        Set<String> open = new LinkedHashSet<>(taken.names());
        for (String name : sent.names()) {
            if (open.remove(name)) {
                field(path, name, written, read, sent, taken, position);
            }
            visited.add(inside(path, name));
        }
        open.forEach(name -> field(path, name, written, read, sent, taken, position));
    }

    private void field(
            String parent,
            String name,
            ResolvedSchema written,
            ResolvedSchema read,
            ObjectFields sent,
            ObjectFields taken,
            Position position) {
        String path = inside(parent, name);
        List<String> exact = taken.exactly(name, sent);
        List<String> respelled = position == Position.HEADER || exact.stream().anyMatch(sent::alwaysHasValue)
                ? List.of()
                : taken.respelled(name, sent);
        List<String> sources = Stream.concat(exact.stream(), respelled.stream()).toList();
        if (exact.size() > 1 || respelled.size() > 1) {
            report(Obstacle.SENT_TWICE, path, String.join(" and ", sources));
        } else if (exact.isEmpty() && !respelled.isEmpty()) {
            report(Obstacle.RESPELLED, path, respelled.get(0));
        }
        if (sources.isEmpty()) {
            report(taken.isNeeded(name) ? Obstacle.NOT_SENT : Obstacle.NOT_SENT_NOR_NEEDED, path);
            written.child("additionalProperties").ifPresent(entry -> value(path, entry, taken.schema(name), position));
        } else if (taken.isNeeded(name)
                && sources.stream().noneMatch(sent::alwaysHasValue)
                && !wasNeverListed(written, read)) {
            report(Obstacle.MAY_BE_ABSENT, path);
        } else if (taken.alwaysHasValue(name)
                && !taken.schema(name).isNullable()
                && sources.stream().map(sent::schema).anyMatch(ResolvedSchema::isNullable)) {
            report(Obstacle.MAY_BE_NULL, path);
        }
        sources.forEach(source -> value(path, sent.schema(source), taken.schema(name), position));
        visited.add(path);
    }

    /** Whether the writer's document is from a release that left out the required fields of a class with a builder. */
    private boolean wasNeverListed(ResolvedSchema written, ResolvedSchema read) {
        return !isWriterCurrent()
                && read.json(JsonSchemas.BUILDER).asBoolean()
                && written.first(JsonSchemas.BUILDER).isEmpty()
                && written.json("title").equals(read.json("title"));
    }

    private void element(String path, ResolvedSchema written, ResolvedSchema read) {
        boolean takesNull =
                read.isNullable() || (form(read).isAnything() && read.cases().isEmpty() && !isCustom(read));
        if (written.isNullable() && !takesNull) {
            report(Obstacle.MAY_BE_NULL, path);
        }
        value(path, written, read, Position.BODY);
    }

    /** A map reads another map's entries, or a record's fields. */
    private void entries(String path, ResolvedSchema written, ResolvedSchema read, ResolvedSchema entry) {
        Map<String, ResolvedSchema> named = written.fields();
        named.keySet().removeAll(read.fields().keySet());
        named.forEach((name, field) -> element(inside(path, name), field, entry));
        written.child("additionalProperties").ifPresent(sent -> element(path + "[]", sent, entry));
        read.child("propertyNames")
                .ifPresent(key -> value(
                        path + "[key]",
                        written.child("propertyNames").orElseGet(() -> plain("string")),
                        key,
                        Position.MAP_KEY));
    }

    private static ResolvedSchema childOf(ResolvedSchema schema, String keyword) {
        return schema.child(keyword).orElseGet(() -> plain(""));
    }

    private static ResolvedSchema plain(String type) {
        JsonNode schema = JsonNodeFactory.instance.objectNode().put("type", type);
        return ResolvedSchema.of(schema, schema);
    }

    private static String inside(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
