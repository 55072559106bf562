package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.JsonIssues;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import io.github.amqpcontract.wire.Sendable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes a sample of each object in a type, reads it and writes it again, to find what does not survive. It compares the
 * two messages and not the two objects, since a format may drop a part on purpose, and a class need not have equals.
 * Used once.
 */
final class RoundTripCheck {
    private final JsonCodec<?> codec;
    private final ObjectMapper mapper;
    private final SampleValues samples;
    private final List<String> problems = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    RoundTripCheck(JsonCodec<?> codec, TypeModel model, ObjectMapper mapper) {
        this.codec = codec;
        this.mapper = mapper;
        this.samples = new SampleValues(new JacksonMappings(mapper));
        for (ObjectShape shape : model.objects()) {
            if (!shape.isCustomRead()) {
                boolean isMessage = model.alternatives().stream()
                        .anyMatch(use -> use.shape().equals(shape));
                check(shape, isMessage ? model.root().type() : shape.type());
            }
        }
    }

    /** What makes a class unusable that could never be read before: its constructor is not what it seemed to be. */
    List<String> problems() {
        return problems;
    }

    List<String> warnings() {
        return warnings;
    }

    private void check(ObjectShape shape, JavaType declared) {
        String name = shape.rawClass().getSimpleName();
        PrimaryConstructor primary = JavaClass.of(shape.rawClass()).constructor();
        boolean guessed = primary != null
                && primary.guessed()
                && Stream.of(primary.constructor().getParameterTypes())
                                .distinct()
                                .count()
                        < primary.names().size();
        Set<String> findings = new LinkedHashSet<>();
        for (int falseAt = -1; falseAt < (guessed ? shape.properties().size() : 0); falseAt++) {
            Object sample = samples.object(shape, falseAt);
            if (sample != null) {
                findings.addAll(tryOn(sample, shape, declared));
            } else if (guessed) {
                findings.add(name + ": its constructor refuses a sample.");
            }
        }
        if (!findings.isEmpty()) {
            samples.leaveOut(shape);
        }
        for (String finding : findings) {
            if (guessed) {
                problems.add(
                        finding
                                + " Name the constructor's parameters with @JsonCreator and @JsonProperty, or add Lombok's @Jacksonized.");
            } else {
                warnings.add(
                        finding
                                + " Check its Jackson annotations, and that each getter has a setter or parameter of the same name.");
            }
        }
    }

    private List<String> tryOn(Object sample, ObjectShape shape, JavaType declared) {
        String name = shape.rawClass().getSimpleName();
        Encoded first;
        try {
            first = codec.write(sample, mapper.writerFor(declared), Sendable.WIDEST);
        } catch (IOException | RuntimeException unfitSample) {
            // A serializer of the user's may know more about the values than a sample does.
            return List.of();
        }
        try {
            Object read = Objects.requireNonNull(codec.read(first, mapper.readerFor(declared), Sendable.WIDEST));
            Encoded second = codec.write(read, mapper.writerFor(declared), Sendable.WIDEST);
            return Arrays.equals(first.body(), second.body()) && shape.headers().isEmpty()
                    ? List.of()
                    : differences(shape, first, second, sample, read);
        } catch (IOException | RuntimeException e) {
            return JsonIssues.reading(e).issues().stream()
                    .map(issue -> IssueText.join(name, javaPath(shape, issue.path()))
                            + " is written in a form that cannot be read back: " + issue.message() + ".")
                    .toList();
        }
    }

    private List<String> differences(ObjectShape shape, Encoded first, Encoded second, Object sample, Object read)
            throws IOException {
        JsonNode before = mapper.readTree(first.body());
        JsonNode after = mapper.readTree(second.body());
        List<String> findings = new ArrayList<>();
        for (ObjectProperty property : shape.properties()) {
            String wireName = property.wireName();
            boolean sameInMessage = property.role() == ObjectProperty.Role.HEADER
                    ? Objects.deepEquals(
                            first.headers().get(wireName), second.headers().get(wireName))
                    : before.has(wireName) ? before.get(wireName).equals(after.get(wireName)) : before.equals(after);
            boolean stored = property.declared() != null && property.declared().field() != null;
            if (stored
                    && !sameInMessage
                    && !(shape.rawClass().isInstance(read)
                            && Objects.deepEquals(property.get(sample), property.get(read)))) {
                findings.add(shape.rawClass().getSimpleName() + "." + property.name()
                        + " does not survive being written and read: a handler would get another value than was sent.");
            }
        }
        return findings;
    }

    private static String javaPath(ObjectShape shape, String path) {
        return shape.properties().stream()
                .filter(property -> property.path().equals(path))
                .map(ObjectProperty::name)
                .findFirst()
                .orElse(path);
    }
}
