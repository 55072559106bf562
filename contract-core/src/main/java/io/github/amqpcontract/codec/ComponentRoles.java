package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.JsonIssues;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.Year;
import java.time.YearMonth;
import java.util.Collections;
import java.util.Currency;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which components of a message's own record are its headers, its id and parts of its routing key. Immutable. */
final class ComponentRoles {
    private static final Pattern RESERVED = Pattern.compile("CC|BCC|x-(death|delivery-count|acquired-count|retry-count"
            + "|last-error|first-failure-timestamp|stream-offset|publish-sequence|dropped-headers|failed-(at|attempts|queue)|failure-kind"
            + "|(original|first-death|last-death|amqp-contract)-.*)");
    private static final Set<Class<?>> ID_TYPES =
            Set.of(String.class, UUID.class, Byte.class, Short.class, Integer.class, Long.class, BigInteger.class);
    private static final Set<Class<?>> MORE_KEY_TYPES =
            Set.of(Boolean.class, Character.class, LocalDate.class, YearMonth.class, Year.class, Currency.class);

    /** One record that a message can be. Scalars are by component name, headers by header name. */
    private record Case(
            Map<String, ScalarComponent> scalars,
            Map<String, ScalarComponent> headers,
            @Nullable ScalarComponent id) {}

    private final Class<?> type;
    private final Map<Class<?>, Case> cases = new LinkedHashMap<>();
    private final Set<String> headerNames;

    ComponentRoles(TypeModel model, ObjectMapper mapper, Consumer<String> problems) {
        this.type = model.root().type().getRawClass();
        Set<String> names = new LinkedHashSet<>();
        model.alternatives().forEach(member -> {
            Case found = member.shape() instanceof ObjectShape struct && struct.constraints() != null
                    ? examine(struct, mapper, problems)
                    : new Case(Map.of(), Map.of(), null);
            cases.put(member.type().getRawClass(), found);
            names.addAll(found.headers().keySet());
        });
        headerNames = Collections.unmodifiableSet(names);
    }

    private Case examine(ObjectShape struct, ObjectMapper mapper, Consumer<String> problems) {
        Map<String, ScalarComponent> scalars = new HashMap<>();
        Map<String, ScalarComponent> headers = new LinkedHashMap<>();
        ScalarComponent id = null;
        for (ObjectProperty property : struct.properties()) {
            ScalarComponent scalar = new ScalarComponent(property, mapper);
            scalars.put(property.name(), scalar);
            JavaProperty declared = property.declared();
            String where = struct.rawClass().getSimpleName() + "." + property.name() + ": ";
            if (declared != null) {
                scalars.putIfAbsent(declared.name(), scalar);
            }
            if (declared != null && property.role() == ObjectProperty.Role.HEADER) {
                String header = property.wireName();
                String problem = headers.put(header, scalar) == null
                        ? headerProblem(header, scalar, declared)
                        : "another component is the header " + IssueText.quote(header) + " too. Rename one.";
                if (problem != null) {
                    problems.accept(where + problem);
                }
            }
            if (declared != null && declared.isMessageId()) {
                if (id != null) {
                    problems.accept(where + id.property.name() + " is the @MessageId already. Keep one.");
                } else if (!ID_TYPES.contains(scalar.written)) {
                    problems.accept(where + "a @MessageId must be text, a UUID or a whole number.");
                }
                id = scalar;
            }
        }
        return new Case(scalars, headers, id);
    }

    private static @Nullable String headerProblem(String name, ScalarComponent scalar, JavaProperty declared) {
        if (name.isBlank() || !Text.isShort(name)) {
            return "a header's name must not be blank or take more than 255 bytes.";
        }
        if (isReserved(name)) {
            return "the header " + IssueText.quote(name) + " is reserved for the broker and retries. Rename it.";
        }
        if (declared.annotation(JsonSerialize.class) != null || declared.annotation(JsonDeserialize.class) != null) {
            return "@JsonSerialize and @JsonDeserialize have no effect on a @Header. Put them on its type.";
        }
        ValueShape own = scalar.property.value().shape();
        ValueShape shape =
                own instanceof ValueShape.Maybe maybe ? maybe.content().shape() : own;
        Class<?> written = scalar.written;
        boolean wrapper =
                shape instanceof ObjectShape struct && (struct.rawClass() != written || struct.constraints() == null);
        boolean container = Iterable.class.isAssignableFrom(written)
                || Map.class.isAssignableFrom(written)
                || JsonNode.class.isAssignableFrom(written);
        return (shape instanceof ValueShape.Leaf || wrapper) && !container
                ? null
                : "a @Header must be text, a number, a boolean, an enum, a UUID, a time or bytes. Move it to the body.";
    }

    static boolean isReserved(String header) {
        return RESERVED.matcher(header).matches();
    }

    Set<String> headerNames() {
        return headerNames;
    }

    Optional<String> messageId(@Nullable Object payload) {
        Case found = payload == null ? null : cases.get(payload.getClass());
        return text(found == null ? null : found.id(), payload);
    }

    Optional<String> keyValue(@Nullable Object payload, String component) {
        Case found = payload == null ? null : cases.get(payload.getClass());
        return text(found == null || component == null ? null : found.scalars().get(component), payload);
    }

    Optional<String> keyProblem(String component) {
        for (Map.Entry<Class<?>, Case> entry : cases.entrySet()) {
            ScalarComponent scalar =
                    component == null ? null : entry.getValue().scalars().get(component);
            String owner = entry.getKey().getSimpleName();
            if (scalar == null) {
                return Optional.of(owner + " has no component \"" + component + "\""
                        + (entry.getKey() == type ? "" : ", and every case of " + type.getSimpleName() + " needs it"));
            }
            if (scalar.property.value().mayBeAbsent()) {
                return Optional.of(owner + "." + component + " may be absent, and a key needs a value");
            }
            Class<?> written = scalar.written;
            if (!written.isEnum() && !ID_TYPES.contains(written) && !MORE_KEY_TYPES.contains(written)) {
                return Optional.of(owner + "." + component + " is a " + written.getSimpleName()
                        + ", and a key takes text, an enum, a UUID, a whole number, a boolean or a date");
            }
        }
        return Optional.empty();
    }

    private static Optional<String> text(@Nullable ScalarComponent scalar, @Nullable Object payload) {
        try {
            return scalar == null || payload == null
                    ? Optional.empty()
                    : Optional.ofNullable(scalar.write(payload)).map(Object::toString);
        } catch (IOException | RuntimeException e) {
            // Encoding the payload meets the same failure, and reports it.
            return Optional.empty();
        }
    }

    Map<String, Object> headers(Object payload) throws IOException {
        Case found = headerNames.isEmpty() ? null : cases.get(payload.getClass());
        if (found == null) {
            return Map.of();
        }
        Map<String, Object> headers = new LinkedHashMap<>();
        for (Map.Entry<String, ScalarComponent> header : found.headers().entrySet()) {
            Object value = header.getValue().write(payload);
            if (value != null) {
                headers.put(header.getKey(), value);
            }
        }
        return headers;
    }

    /** The value of a header's component; null if it is absent, or after adding an issue. */
    @Nullable
    Object readHeader(
            Class<?> owner, JavaProperty component, Map<String, @Nullable Object> headers, List<Issue> issues) {
        ScalarComponent scalar = Objects.requireNonNull(
                Objects.requireNonNull(cases.get(owner)).scalars().get(component.name()));
        try {
            return scalar.read(headers.get(scalar.property.wireName()));
        } catch (IOException | RuntimeException e) {
            IssueText.rethrowOutOfMemory(e);
            String message = e instanceof InvalidPayloadException invalid
                    ? invalid.issues.get(0).message()
                    : JsonIssues.explain(e);
            issues.add(Issue.of(scalar.property.path(), message));
            return null;
        }
    }
}
