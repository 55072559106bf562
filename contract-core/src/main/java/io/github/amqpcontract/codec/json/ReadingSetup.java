package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.EnumDeserializer;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdValueInstantiator;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import com.fasterxml.jackson.databind.type.ReferenceType;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.model.WrittenField;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Puts our readers around Jackson's, and leaves a user's own deserializers alone. It is told its mapper before the first
 * use, and is thread-safe from then on.
 */
final class ReadingSetup extends BeanDeserializerModifier {
    private final boolean lenient;
    private final transient Supplier<ObjectMapper> mapper;

    ReadingSetup(boolean lenient, Supplier<ObjectMapper> mapper) {
        this.lenient = lenient;
        this.mapper = mapper;
    }

    boolean lenient() {
        return lenient;
    }

    /** Says what is written, so that the readers can take it back. For the calling thread only. */
    JacksonMappings mappings() {
        return new JacksonMappings(mapper.get());
    }

    List<WrittenField> writtenFields(JavaType type) {
        SerializationConfig config = mapper.get().getSerializationConfig();
        return WrittenField.of(config, config.introspect(type));
    }

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
        ValueInstantiator creator = builder.getValueInstantiator();
        JavaClass owner = JavaClass.of(bean.getBeanClass());
        // A module that brings its own way to make objects, as Jackson's for Kotlin does, keeps it.
        boolean standard = creator != null
                && (creator.getClass() == StdValueInstantiator.class
                        || bean.getBeanClass().isRecord());
        if (standard && (owner.isKotlin() || (owner.constructor() != null && creator.canCreateFromObjectWith()))) {
            builder.setValueInstantiator(new ConstructorCall(creator, config, bean));
        }
        return builder;
    }

    @Override
    public JsonDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> reader) {
        if (!JacksonMappings.isJacksons(reader)) {
            return reader;
        }
        if (reader instanceof AbstractDeserializer) {
            return new UnionReader(reader, null);
        }
        if (reader instanceof BeanDeserializerBase object) {
            Method build =
                    reader instanceof BuilderBasedDeserializer ? JavaClass.buildMethod(bean.getBeanClass()) : null;
            JavaType type = build == null ? bean.getType() : config.constructType(build.getReturnType());
            return object.getValueInstantiator().canCreateUsingDelegate() || JavaTypes.isJdk(type.getRawClass())
                    ? reader
                    : new ObjectBinding(reader, new FieldTables(this, config, bean, type), null);
        }
        // Jackson describes Integer, Long and Boolean as their primitives.
        Class<?> type = bean.getBeanClass().isPrimitive() && reader.handledType() != null
                ? reader.handledType()
                : bean.getBeanClass();
        if (type == Object.class) {
            return new FreeFormReader(reader);
        }
        if (type.isPrimitive() || JavaTypes.isNumberOrBoolean(type)) {
            return new NumberReader(reader, type, this);
        }
        if (TimeReader.reads(type)) {
            return new TimeReader(reader, type, this);
        }
        return reader instanceof FromStringDeserializer ? new TextValueReader(reader, type) : reader;
    }

    @Override
    public JsonDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config, ArrayType type, BeanDescription bean, JsonDeserializer<?> reader) {
        if (!JacksonMappings.isJacksons(reader)
                || !type.getContentType().isPrimitive()
                || type.hasRawClass(char[].class)) {
            return reader;
        }
        return type.hasRawClass(byte[].class)
                ? new TextValueReader(reader, byte[].class)
                : new NumberReader(reader, type.getRawClass(), this);
    }

    @Override
    public JsonDeserializer<?> modifyEnumDeserializer(
            DeserializationConfig config, JavaType type, BeanDescription bean, JsonDeserializer<?> reader) {
        return reader instanceof EnumDeserializer ? new EnumReader(reader, type, this, null) : reader;
    }

    @Override
    public JsonDeserializer<?> modifyCollectionDeserializer(
            DeserializationConfig config, CollectionType type, BeanDescription bean, JsonDeserializer<?> reader) {
        return JacksonMappings.isJacksons(reader) && (lenient || ContainerReader.canCrowd(type))
                ? new ContainerReader(reader, type, lenient, false)
                : reader;
    }

    @Override
    public JsonDeserializer<?> modifyMapDeserializer(
            DeserializationConfig config, MapType type, BeanDescription bean, JsonDeserializer<?> reader) {
        return JacksonMappings.isJacksons(reader) ? new ContainerReader(reader, type, lenient, false) : reader;
    }

    @Override
    public JsonDeserializer<?> modifyReferenceDeserializer(
            DeserializationConfig config, ReferenceType type, BeanDescription bean, JsonDeserializer<?> reader) {
        return type.hasRawClass(Optional.class) && type.getReferencedType().isTypeOrSubTypeOf(JsonNode.class)
                ? new OptionalTreeReader(reader)
                : reader;
    }

    @Override
    public KeyDeserializer modifyKeyDeserializer(DeserializationConfig config, JavaType type, KeyDeserializer reader) {
        return StrictKeyReader.around(reader, type.getRawClass());
    }

    /** Jackson reads a missing {@code Optional<JsonNode>} as one that holds a null node. */
    private static final class OptionalTreeReader extends DelegatingDeserializer {
        OptionalTreeReader(JsonDeserializer<?> jacksons) {
            super(jacksons);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
            return new OptionalTreeReader(jacksons);
        }

        @Override
        public Object getNullValue(DeserializationContext context) {
            return Optional.empty();
        }

        @Override
        public Object getAbsentValue(DeserializationContext context) {
            return Optional.empty();
        }
    }
}
