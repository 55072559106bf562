package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.codec.model.WireForm;
import jakarta.validation.metadata.ContainerDescriptor;
import jakarta.validation.metadata.ElementDescriptor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.StreamSupport;

/** The schema of one value, down to the next object. Objects are for {@link ObjectDefinitions} to define. */
final class ValueSchemas {
    /** AMQP has no exact number of any size, so these travel as text. */
    private static final Map<Class<?>, String> HEADER_FORMATS =
            Map.of(BigDecimal.class, "decimal", BigInteger.class, "integer", byte[].class, "binary");

    private final Function<ObjectShape, ObjectNode> objects;
    private final boolean inHeader;
    private final Set<JavaType> unwrapping = new HashSet<>();

    private ValueSchemas(Function<ObjectShape, ObjectNode> objects, boolean inHeader) {
        this.objects = objects;
        this.inHeader = inHeader;
    }

    static ValueSchemas inBody(Function<ObjectShape, ObjectNode> objects) {
        return new ValueSchemas(objects, false);
    }

    static ValueSchemas inHeaders() {
        return new ValueSchemas(shape -> anything(), true);
    }

    ObjectNode of(ObjectShape owner, ObjectProperty property) {
        ObjectNode value = of(property.value(), owner.constraintsOf(property.name()));
        ObjectNode schema = property.writesNull() && !inHeader ? orNull(value) : value;
        if (property.declared() != null && property.declared().isMessageId()) {
            schema.put(JsonSchemas.MESSAGE_ID, true);
        }
        if (property.declared() != null && property.declared().annotation(Sensitive.class) != null) {
            schema.put(JsonSchemas.SENSITIVE, true);
        }
        return property.description() == null ? schema : schema.put("description", property.description());
    }

    ObjectNode of(TypeUse use, List<ElementDescriptor> constraints) {
        ObjectNode schema = unconstrained(use, constraints);
        ConstraintKeywords.apply(constraints, schema);
        return schema;
    }

    private ObjectNode unconstrained(TypeUse use, List<ElementDescriptor> constraints) {
        WireForm form = use.form();
        if (form != null) {
            String asText = inHeader && !form.type().isEmpty()
                    ? HEADER_FORMATS.get(use.type().getRawClass())
                    : null;
            return asText == null
                    ? ReadingKeywords.ofScalar(use, form, scalar(form))
                    : typed("string").put("format", asText);
        }
        if (use.shape() instanceof ValueShape.Maybe maybe) {
            return of(maybe.content(), ofArgument(constraints, 0));
        }
        if (use.shape() instanceof ValueShape.Many many) {
            return typed("array").set("items", element(many.element(), ofArgument(constraints, 0)));
        }
        if (use.shape() instanceof ValueShape.Table table) {
            ObjectNode names = of(table.key(), ofArgument(constraints, 0));
            ObjectNode map = typed("object");
            if (names.size() > 1) {
                map.set("propertyNames", names);
            }
            return map.set("additionalProperties", element(table.content(), ofArgument(constraints, 1)));
        }
        if (use.shape() instanceof ValueShape.Union union) {
            return union(union);
        }
        return use.shape() instanceof ObjectShape object ? object(object) : anything();
    }

    private static ObjectNode scalar(WireForm form) {
        ObjectNode schema = form.type().isEmpty() ? anything() : typed(form.type());
        if (!form.format().isEmpty()) {
            schema.put("format", form.format());
        }
        if (!form.unit().isEmpty()) {
            schema.put(JsonSchemas.UNIT, form.unit());
        }
        if (!form.constants().isEmpty()) {
            form.constants().forEach(constant -> schema.withArray("enum").add(constant.<JsonNode>deepCopy()));
        }
        if (form.defaultConstant() != null) {
            schema.set(JsonSchemas.ENUM_DEFAULT, form.defaultConstant().deepCopy());
        }
        return schema;
    }

    private ObjectNode object(ObjectShape shape) {
        ObjectShape.Wrapped wrapped = shape.wrapped();
        if (wrapped == null) {
            return objects.apply(shape);
        }
        if (!unwrapping.add(shape.type())) {
            return anything();
        }
        ObjectNode schema = of(wrapped.value(), shape.constraintsOf(wrapped.name()));
        unwrapping.remove(shape.type());
        BigInteger maximum =
                shape.valueClass() == null ? null : shape.valueClass().maximum();
        return maximum != null && schema.path("type").asText().equals("integer")
                ? schema.put("minimum", 0).put("maximum", maximum)
                : schema;
    }

    private static List<ElementDescriptor> ofArgument(List<ElementDescriptor> containers, int index) {
        return containers.stream()
                .filter(ContainerDescriptor.class::isInstance)
                .flatMap(container -> ((ContainerDescriptor) container).getConstrainedContainerElementTypes().stream())
                .filter(element -> Objects.equals(element.getTypeArgumentIndex(), index))
                .<ElementDescriptor>map(element -> element)
                .toList();
    }

    private ObjectNode element(TypeUse use, List<ElementDescriptor> constraints) {
        ObjectNode schema = of(use, constraints);
        return use.mayBeAbsent() && !(use.shape() instanceof ValueShape.FreeForm) ? orNull(schema) : schema;
    }

    private ObjectNode union(ValueShape.Union union) {
        ObjectNode schema = anything();
        int position = 0;
        for (ValueShape.Case member : union.cases().values()) {
            String tag = member.tag();
            ObjectNode content = unconstrained(member.content(), List.of());
            schema.withArray(tag == null ? "anyOf" : "oneOf")
                    .add((tag == null ? content : tagged(union, member.content(), tag, content))
                            .put(JsonSchemas.CASE, label(member, position++)));
        }
        return schema;
    }

    static String label(ValueShape.Case member, int position) {
        return member.tag() == null ? "#" + (position + 1) : member.tag();
    }

    private static ObjectNode tagged(ValueShape.Union union, TypeUse member, String tag, ObjectNode content) {
        ObjectNode name = typed("string").put("const", tag);
        if (union.inclusion() == JsonTypeInfo.As.WRAPPER_OBJECT) {
            return require(typed("object"), tag, content);
        }
        boolean isObject =
                member.form() == null && member.shape() instanceof ObjectShape object && object.wrapped() == null;
        if (union.inclusion() == JsonTypeInfo.As.WRAPPER_ARRAY || !isObject) {
            ObjectNode pair = typed("array");
            pair.putArray("items").add(name).add(content);
            return pair;
        }
        String field = Objects.requireNonNull(union.tagField());
        if (content.has("allOf")) {
            content.withArray("allOf").add(require(typed("object"), field, name));
            return content;
        }
        // A case may have the field as a property of its own.
        return require(
                content,
                field,
                content.path("properties").path(field) instanceof ObjectNode own ? own.setAll(name) : name);
    }

    private static ObjectNode require(ObjectNode object, String field, ObjectNode value) {
        object.withObjectProperty("properties").set(field, value);
        ArrayNode required = object.withArrayProperty("required");
        if (StreamSupport.stream(required.spliterator(), false)
                .noneMatch(name -> name.asText().equals(field))) {
            required.add(field);
        }
        return object;
    }

    private static ObjectNode orNull(ObjectNode value) {
        ObjectNode schema = anything();
        schema.putArray("anyOf").add(value).add(typed("null"));
        return schema;
    }

    static ObjectNode typed(String type) {
        return anything().put("type", type);
    }

    private static ObjectNode anything() {
        return JsonNodeFactory.instance.objectNode();
    }
}
