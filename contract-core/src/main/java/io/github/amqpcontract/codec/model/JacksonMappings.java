package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.SetterlessProperty;
import com.fasterxml.jackson.databind.deser.impl.UnsupportedTypeDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.ser.BasicSerializerFactory;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks Jackson how it would map a type, so that the user's annotations and modules count. */
public final class JacksonMappings {
    /** Jackson reads these as some other class, or loads a class or looks up a host that the message names. */
    private static final Set<Class<?>> UNFIT = Set.of(
            Object.class,
            Serializable.class,
            Number.class,
            Void.class,
            void.class,
            Iterable.class,
            Class.class,
            JavaType.class,
            InetAddress.class,
            InetSocketAddress.class);

    /** Jackson reads these keys without the checks that it makes of such values. */
    private static final Set<Class<?>> UNFIT_KEYS =
            Set.of(Byte.class, Float.class, Double.class, BigDecimal.class, byte[].class, URL.class);

    private static final String KOTLIN_MODULE = "com.fasterxml.jackson.module.kotlin.KotlinModule";

    private final ObjectMapper mapper;
    private final SerializationConfig config;
    private final DeserializationContext reading;
    final SerializerProvider writing;

    public JacksonMappings(ObjectMapper mapper) {
        this.mapper = mapper;
        this.config = mapper.getSerializationConfig();
        this.reading = ((DefaultDeserializationContext) mapper.getDeserializationContext())
                .createDummyInstance(mapper.getDeserializationConfig());
        this.writing = mapper.getSerializerProviderInstance();
    }

    ObjectMapper mapper() {
        return mapper;
    }

    /** Whether the user has brought Jackson's own module for Kotlin, which then answers for value classes. */
    public static boolean isKotlinModule(Object moduleId) {
        return KOTLIN_MODULE.equals(moduleId);
    }

    boolean leavesValueClassesToModule() {
        return mapper.getRegisteredModuleIds().stream().anyMatch(JacksonMappings::isKotlinModule);
    }

    /** The value class that a property holds unboxed; null if there is none, or the user's serializer gets the bare value. */
    public @Nullable ValueClass unboxedIn(JavaProperty property) {
        return property.unboxed() == null
                        || property.annotation(JsonSerialize.class) != null
                        || property.annotation(JsonDeserialize.class) != null
                        || leavesValueClassesToModule()
                ? null
                : property.unboxed();
    }

    /** Null unless the type is a value class that has no serializer or deserializer of its own. */
    @Nullable
    ValueClass valueClass(JavaType type) {
        ValueClass found = ValueClass.of(type.getRawClass());
        if (found == null || leavesValueClassesToModule()) {
            return null;
        }
        JsonSerializer<?> writer = serializer(type, null);
        return (writer != null && !isOurs(writer)) || isCustom(deserializer(type)) ? null : found;
    }

    /** What is inside a value class, through all its layers; any other type itself. */
    JavaType travelsAs(JavaType type) {
        ValueClass found = valueClass(type);
        return found == null ? type : mapper.constructType(found.travelsAs());
    }

    /** The constant that an unknown value of an enum is read as at this property; null if such a value is refused. */
    public @Nullable Enum<?> defaultConstant(JavaType type, @Nullable BeanProperty property) {
        Boolean wanted = property == null
                ? null
                : property.findPropertyFormat(config, type.getRawClass())
                        .getFeature(JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE);
        return Boolean.FALSE.equals(wanted) || isCustom(deserializer(type))
                ? null
                : config.getAnnotationIntrospector()
                        .findDefaultEnumValue(
                                config.introspectClassAnnotations(type).getClassInfo(),
                                (Enum<?>[]) type.getRawClass().getEnumConstants());
    }

    /** What one of Jackson's readers needs beside it to read from this parser. */
    DeserializationContext context(JsonParser json) {
        return ((DefaultDeserializationContext) reading).createInstance(reading.getConfig(), json, null);
    }

    /** Null if Jackson cannot make one; the cause may lie in a type further in. */
    @Nullable
    JsonDeserializer<?> deserializer(JavaType type) {
        try {
            return unwrapped(reading.findNonContextualValueDeserializer(type));
        } catch (JsonMappingException | RuntimeException e) {
            return null;
        }
    }

    /** Jackson's own deserializer, or the user's, without the readers that we put around it. */
    private static JsonDeserializer<?> unwrapped(JsonDeserializer<?> reader) {
        return reader instanceof DelegatingDeserializer && isOurs(reader) ? unwrapped(reader.getDelegatee()) : reader;
    }

    private static boolean isOurs(Object reader) {
        String root = Schema.class.getPackageName();
        String name = reader.getClass().getName();
        return name.startsWith(root + ".codec.") || name.startsWith(root + ".kotlin.types.");
    }

    /** Whether a serializer or a deserializer is not one of the user's. */
    public static boolean isJacksons(Object reader) {
        return JavaTypes.isJacksons(reader.getClass()) || isOurs(reader);
    }

    /** It does not ask about the class's properties, so it can be called while Jackson is finding those. */
    public boolean hasSerializerFromModule(Class<?> raw) {
        JavaType type = mapper.constructType(raw);
        if (mapper.getSerializerFactory() instanceof BasicSerializerFactory factory) {
            for (Serializers module : factory.getFactoryConfig().serializers()) {
                if (module.findSerializer(config, type, config.introspectClassAnnotations(type)) != null) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Null if Jackson cannot make one; {@link #complaint} says why. */
    public @Nullable JsonSerializer<Object> serializer(JavaType type, @Nullable BeanProperty property) {
        try {
            return writing.findPrimaryPropertySerializer(type, property);
        } catch (JsonMappingException | RuntimeException e) {
            return null;
        }
    }

    /** What a value is written as at this property; missing if it cannot be written. */
    public JsonNode write(Object value, JavaType type, @Nullable BeanProperty property) {
        JsonSerializer<Object> serializer = serializer(type, property);
        try (TokenBuffer buffer = new TokenBuffer(mapper, false)) {
            Objects.requireNonNull(serializer).serialize(value, buffer, writing);
            return mapper.readTree(buffer.asParser());
        } catch (IOException | RuntimeException e) {
            return MissingNode.getInstance();
        }
    }

    /** What a value is written as when it is a map's key. */
    String key(Object value) {
        return mapper.valueToTree(Map.of(value, 0)).fieldNames().next();
    }

    /** The accessor of the one value that a type is written as, if it has a {@code @JsonValue}. */
    @Nullable
    AnnotatedMember jsonValue(JavaType type) {
        return JavaTypes.isJdk(type.getRawClass())
                ? null
                : config.introspect(type).findJsonValueAccessor();
    }

    /** What writes each field of a type's JSON object, in their order, by the name of the field or method that it reads. */
    Map<String, BeanPropertyWriter> writers(JavaType type) {
        Map<String, BeanPropertyWriter> writers = new LinkedHashMap<>();
        if (serializer(type, null) instanceof BeanSerializer serializer) {
            serializer.properties().forEachRemaining(property -> {
                if (property instanceof BeanPropertyWriter writer
                        && writer.getAnnotation(JsonAnyGetter.class) == null) {
                    writers.put(writer.getMember().getName(), writer);
                }
            });
        }
        return writers;
    }

    /** Makes an object as Jackson would, but from values, by their names in Java or in JSON. Null if it cannot. */
    public @Nullable Object assemble(JavaType type, Map<String, @Nullable Object> values)
            throws IOException, ReflectiveOperationException {
        if (!(deserializer(type) instanceof BeanDeserializerBase bean)) {
            return null;
        }
        Function<SettableBeanProperty, @Nullable Object> valueOf = property -> {
            JavaProperty declared = JavaClass.propertyOf(property.getMember());
            return values.get(declared == null ? property.getName() : declared.name());
        };
        ValueInstantiator creator = bean.getValueInstantiator();
        Object instance = creator.canCreateFromObjectWith()
                ? creator.createFromObjectWith(
                        reading,
                        Stream.of(creator.getFromObjectArguments(reading.getConfig()))
                                .map(valueOf)
                                .toArray())
                : creator.createUsingDefault(reading);
        for (Iterator<SettableBeanProperty> properties = bean.properties(); properties.hasNext(); ) {
            SettableBeanProperty property = properties.next();
            Object value = valueOf.apply(property);
            if (value != null && !(property instanceof CreatorProperty) && !(property instanceof SetterlessProperty)) {
                Object next = property.setAndReturn(instance, value);
                instance = bean instanceof BuilderBasedDeserializer ? next : instance;
            }
        }
        Method build = bean instanceof BuilderBasedDeserializer ? JavaClass.buildMethod(instance.getClass()) : null;
        return build != null && build.trySetAccessible() ? build.invoke(instance) : instance;
    }

    /** What Jackson itself has against the type. */
    Optional<String> complaint(JavaType type) {
        try {
            reading.findRootValueDeserializer(type);
            writing.findTypedValueSerializer(type, true, null);
            return Optional.empty();
        } catch (JsonMappingException | RuntimeException e) {
            return Optional.of("Jackson cannot map it: " + IssueText.describe(e));
        }
    }

    boolean isCustom(@Nullable JsonDeserializer<?> reader) {
        return reader != null && (!isJacksons(reader) || reader instanceof StdDelegatingDeserializer);
    }

    boolean makesRoundTrip(JavaType type, @Nullable JsonDeserializer<?> reader) {
        if (reader == null
                || UNFIT.contains(type.getRawClass())
                || reader instanceof AbstractDeserializer
                || reader instanceof UnsupportedTypeDeserializer) {
            return false;
        }
        if (!(reader instanceof BeanDeserializerBase bean)) {
            return true;
        }
        ValueInstantiator creator = bean.getValueInstantiator();
        if (creator.canCreateUsingDelegate() || creator.canCreateUsingArrayDelegate()) {
            return true;
        }
        try {
            if (!(writing.findValueSerializer(type) instanceof BeanSerializer)) {
                return creator.canInstantiate();
            }
        } catch (JsonMappingException e) {
            return false;
        }
        // Whatever is written must have a way back in.
        List<WrittenField> written = WrittenField.of(config, config.introspect(type));
        return (creator.canCreateUsingDefault() || creator.canCreateFromObjectWith())
                && !JavaTypes.isJdk(type.getRawClass())
                && (!written.isEmpty()
                        || JavaTypes.instanceFields(type.getRawClass()).isEmpty())
                && written.stream()
                        .allMatch(field -> !field.json().hasField()
                                || field.unwrapped() != null
                                || bean.hasProperty(field.name()));
    }

    boolean isKey(JavaType type) {
        Class<?> raw = type.getRawClass();
        try {
            if (!isJacksons(reading.findKeyDeserializer(type, null))) {
                return true;
            }
            if (valueClass(type) != null) {
                return isKey(travelsAs(type));
            }
            // Jackson falls back on toString(), which a constructor seldom undoes.
            return (JavaTypes.isJdk(raw) || raw.isArray())
                    ? !UNFIT.contains(raw) && !UNFIT_KEYS.contains(raw)
                    : raw.isEnum() || !(writing.findKeySerializer(type, null) instanceof StdKeySerializers.Default);
        } catch (JsonMappingException | RuntimeException e) {
            return false;
        }
    }

    /** The concrete classes of a sealed or annotated type; empty for a type that stands for itself alone. */
    List<Class<?>> cases(JavaType type) {
        if (type.isFinal() || type.isEnumType() || JavaTypes.isJdk(type.getRawClass())) {
            return List.of();
        }
        AnnotatedClass annotated = config.introspectClassAnnotations(type).getClassInfo();
        List<Class<?>> cases = mapper.getSubtypeResolver().collectAndResolveSubtypesByClass(config, annotated).stream()
                .<Class<?>>map(NamedType::getType)
                .filter(member -> type.isTypeOrSuperTypeOf(member) && !JavaTypes.isUnion(member))
                .filter(member -> member != type.getRawClass() || type.isConcrete())
                .distinct()
                .sorted(Comparator.comparing(Class::getName))
                .toList();
        return cases.equals(List.of(type.getRawClass())) ? List.of() : cases;
    }

    JavaType specialize(JavaType union, Class<?> member) {
        return member.getTypeParameters().length == 0
                ? mapper.constructType(member)
                : mapper.getTypeFactory().constructSpecializedType(union, member);
    }

    /** The name of a case, if this field of its object is the one that holds it; else null. */
    public @Nullable String tagIn(JavaType type, String field) {
        TypeSerializer tagger = tagger(type);
        return tagger == null || tagger.getTypeIdResolver() == null || !field.equals(tagger.getPropertyName())
                ? null
                : tagger.getTypeIdResolver().idFromValueAndType(null, type.getRawClass());
    }

    /** What writes the name of a case; null if nothing does. */
    @Nullable
    TypeSerializer tagger(JavaType type) {
        try {
            return writing.findTypeSerializer(type);
        } catch (JsonMappingException e) {
            throw new IllegalArgumentException(IssueText.describe(e), e);
        }
    }
}
