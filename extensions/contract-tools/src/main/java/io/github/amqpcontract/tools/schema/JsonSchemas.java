package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.SchemaInternals;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueShape;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The JSON Schemas of one message type, written from the model that the codec reads and writes by. For one thread. */
public final class JsonSchemas {
    /** On each alternative of a union: the name that it has on the wire. */
    public static final String CASE = "x-case";

    /** The constraints that JSON Schema has no keyword for. */
    public static final String CONSTRAINTS = "x-constraints";

    /** On a time that is written as numbers: their unit. */
    public static final String UNIT = "x-unit";

    /** On an enum: the value that a reader takes an unknown one for. */
    public static final String ENUM_DEFAULT = "x-enum-default";

    /** On a field: the other names that a reader takes for it. */
    public static final String ALIASES = "x-aliases";

    /** On a field that is not read in other spellings, because one of them names something else in its class. */
    public static final String EXACT_NAME = "x-exact-name";

    /** On an enum: for each other text that a reader takes, the value that it stands for. */
    public static final String ENUM_ALIASES = "x-enum-aliases";

    /** On a field that is not required, because it has a default: it is sent all the same, and is never null. */
    public static final String ALWAYS_SENT = "x-always-sent";

    /** On a required field that states no default: a reader fills it in all the same. */
    public static final String FILLED_IN = "x-filled-in";

    /** On a value of which a reader asks more than its type says: a number's format, {@code boolean} or {@link #CUSTOM}. */
    public static final String READ_AS = "x-read-as";

    /** A deserializer of the user's reads the value. */
    public static final String CUSTOM = "custom";

    /** On an object that a builder makes. Documents without this keyword did not list such an object's required fields. */
    public static final String BUILDER = "x-builder";

    /** On the field or header that is also the AMQP message id. */
    public static final String MESSAGE_ID = "x-message-id";
    /** On a field or header that is marked {@code @Sensitive}. */
    public static final String SENSITIVE = "x-sensitive";

    /** On a message whose schema is {@code lenient()}. */
    public static final String LENIENT = "x-lenient";
    /** The pattern of {@code @NotBlank}. Java and JavaScript disagree on what else is white space. */
    public static final String NOT_BLANK = "[^\\t\\n\\r ]";

    private final Schema<?> schema;
    private final TypeModel model;

    /** The schema must be JSON, and belong to a contract that passed its check. */
    public JsonSchemas(Schema<?> schema) {
        this.schema = schema;
        this.model = SchemaInternals.model(schema).orElseThrow();
    }

    /** The body's schema, for a document in which it will stand at this reference. */
    public ObjectNode payload(String home, boolean lenient) {
        return new ObjectDefinitions(schema, model.root(), home, lenient).payload();
    }

    /** The typed headers, if there are any. */
    public Optional<ObjectNode> headers() {
        List<ObjectNode> each = model.alternatives().stream().map(this::headers).toList();
        if (!(model.root().shape() instanceof ValueShape.Union union)
                || each.stream().distinct().count() <= 1) {
            return each.stream().findFirst().filter(headers -> headers.has("properties"));
        }
        ObjectNode headers = ValueSchemas.typed("object");
        int position = 0;
        for (ValueShape.Case member : union.cases().values()) {
            headers.withArray("anyOf").add(each.get(position).put(CASE, ValueSchemas.label(member, position++)));
        }
        return Optional.of(headers);
    }

    private ObjectNode headers(TypeUse message) {
        ObjectNode headers = ValueSchemas.typed("object");
        if (message.shape() instanceof ObjectShape owner) {
            for (ObjectProperty header : owner.headers()) {
                ObjectNode value = ValueSchemas.inHeaders().of(owner, header);
                SchemaInternals.defaultOf(schema, owner, header).ifPresent(constant -> value.set("default", constant));
                headers.withObjectProperty("properties").set(header.wireName(), value);
                if (header.required()) {
                    headers.withArrayProperty("required").add(header.wireName());
                }
            }
        }
        return headers;
    }

    /** The AsyncAPI parameter for the component that fills a word of the routing key. */
    public ObjectNode parameter(String component) {
        ObjectNode parameter = JsonNodeFactory.instance.objectNode();
        if (!model.alternatives().isEmpty() && model.alternatives().get(0).shape() instanceof ObjectShape owner) {
            Stream.concat(owner.body().stream(), owner.headers().stream())
                    .filter(property -> property.isCalled(component))
                    .forEach(property -> describe(owner, property, parameter));
        }
        return parameter;
    }

    private static void describe(ObjectShape owner, ObjectProperty property, ObjectNode parameter) {
        ObjectNode value = ValueSchemas.inHeaders().of(owner, property);
        parameter.put(
                "description",
                value.path("description").asText("The message's " + property.wireName() + ", as one word."));
        value.path("enum").forEach(constant -> parameter.withArray("enum").add(constant.asText()));
        String part = property.role() == ObjectProperty.Role.HEADER ? "header" : "payload";
        parameter.put("location", "$message." + part + "#" + JsonPointer.empty().appendProperty(property.wireName()));
    }
}
