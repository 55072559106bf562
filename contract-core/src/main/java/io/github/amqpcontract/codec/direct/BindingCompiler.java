package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueLimits;
import io.github.amqpcontract.codec.model.ValueShape;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Makes the bindings of one type from its model. It throws if any part of the type is not plain. Used once. */
final class BindingCompiler {
    private static final Set<Class<?>> COLLECTIONS = Set.of(List.class, Collection.class, Set.class);

    private final JacksonMappings mappings;
    private final Map<ObjectShape, RecordBinding> records = new HashMap<>();

    BindingCompiler(JacksonMappings mappings) {
        this.mappings = mappings;
    }

    ValueBinding compile(TypeUse use) throws IOException, ReflectiveOperationException {
        Class<?> raw = use.type().getRawClass();
        ValueShape shape = use.shape();
        if (shape instanceof ValueShape.Leaf leaf) {
            UnusualValueException.unless(PlainTypes.isScalar(leaf.type()));
            return new ScalarBinding(leaf.type(), mappings.reader(use.type()), constants(use.type()));
        }
        if (shape instanceof ValueShape.Maybe maybe && raw == Optional.class) {
            return new OptionalBinding(compile(maybe.content()));
        }
        if (shape instanceof ValueShape.Many many && COLLECTIONS.contains(raw)) {
            UnusualValueException.unless(raw != Set.class
                    || !ValueLimits.canCrowd(many.element().type().getRawClass()));
            return new CollectionBinding(compile(many.element()), raw == Set.class);
        }
        if (shape instanceof ValueShape.Table table && raw == Map.class) {
            UnusualValueException.unless(table.key().type().hasRawClass(String.class));
            return new MapBinding(compile(table.content()));
        }
        return shape instanceof ValueShape.Union union ? union(union) : record(shape);
    }

    private Map<String, Object> constants(JavaType type) throws UnusualValueException {
        Map<String, Object> byText = new HashMap<>();
        for (Object constant : type.isEnumType() ? type.getRawClass().getEnumConstants() : new Object[0]) {
            JsonNode written = mappings.write(constant, type, null);
            UnusualValueException.unless(written.isTextual() && byText.put(written.asText(), constant) == null);
        }
        return byText;
    }

    private ValueBinding union(ValueShape.Union union) throws IOException, ReflectiveOperationException {
        UnusualValueException.unless(union.inclusion() == JsonTypeInfo.As.PROPERTY && !union.open());
        Map<String, RecordBinding> cases = new HashMap<>();
        for (ValueShape.Case member : union.cases().values()) {
            cases.put(
                    Objects.requireNonNull(member.tag()),
                    record(member.content().shape()));
        }
        return new UnionBinding(Objects.requireNonNull(union.tagField()), cases);
    }

    private RecordBinding record(ValueShape value) throws IOException, ReflectiveOperationException {
        UnusualValueException.unless(value instanceof ObjectShape);
        ObjectShape shape = (ObjectShape) value;
        RecordBinding known = records.get(shape);
        if (known != null) {
            return known;
        }
        Class<?> raw = shape.rawClass();
        JavaClass declared = JavaClass.of(raw);
        UnusualValueException.unless(raw.isRecord() && !declared.isKotlin() && PlainTypes.isPlain(raw));
        PrimaryConstructor primary = Objects.requireNonNull(declared.constructor());
        List<String> names = mappings.parameterNames(shape.type(), primary.constructor());
        int count = primary.names().size();
        UnusualValueException.unless(names != null
                && count <= RecordBinding.MAX_COMPONENTS
                && shape.body().size() + shape.headers().size() == count);

        RecordBinding binding = new RecordBinding(shape.type());
        records.put(shape, binding);
        List<ComponentBinding> fields = new ArrayList<>();
        for (ObjectProperty field : shape.body()) {
            ComponentBinding component = component(field);
            String readAs = Objects.requireNonNull(names).get(primary.names().indexOf(component.declared.name()));
            UnusualValueException.unless(readAs.equals(field.wireName()));
            fields.add(component);
        }
        List<ComponentBinding> headers = new ArrayList<>();
        for (ObjectProperty header : shape.headers()) {
            headers.add(component(header));
        }
        binding.complete(fields, headers, primary, Objects.requireNonNull(names));
        return binding;
    }

    private ComponentBinding component(ObjectProperty property) throws IOException, ReflectiveOperationException {
        UnusualValueException.unless(property.declared() != null && property.accessor() instanceof Method);
        return new ComponentBinding(property, compile(property.value()));
    }
}
