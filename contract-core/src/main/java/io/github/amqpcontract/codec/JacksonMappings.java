package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.UnsupportedTypeDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks Jackson how it would map a type, so that the user's annotations and modules count. */
final class JacksonMappings {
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

    private final ObjectMapper mapper;
    private final SerializationConfig config;
    private final DeserializationContext reading;
    private final SerializerProvider writing;

    JacksonMappings(ObjectMapper mapper) {
        this.mapper = mapper;
        this.config = mapper.getSerializationConfig();
        this.reading = ((DefaultDeserializationContext) mapper.getDeserializationContext())
                .createDummyInstance(mapper.getDeserializationConfig());
        this.writing = mapper.getSerializerProviderInstance();
    }

    /** Null if Jackson cannot make one; the cause may lie in a type further in. */
    @Nullable
    JsonDeserializer<?> deserializer(JavaType type) {
        try {
            return reading.findNonContextualValueDeserializer(type);
        } catch (JsonMappingException | RuntimeException e) {
            return null;
        }
    }

    /** What Jackson itself has against the type. */
    Optional<String> complaint(JavaType type) {
        try {
            reading.findRootValueDeserializer(type);
            writing.findTypedValueSerializer(type, true, null);
            return Optional.empty();
        } catch (JsonMappingException | RuntimeException e) {
            return Optional.of("Jackson cannot map it: " + JsonIssues.describe(e));
        }
    }

    boolean isCustom(@Nullable JsonDeserializer<?> reader) {
        return reader != null
                && (!StrictScalarReader.isJacksons(reader) || reader instanceof StdDelegatingDeserializer);
    }

    static boolean isBean(@Nullable JsonDeserializer<?> reader) {
        return reader instanceof BeanDeserializerBase;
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
        Map<String, BeanPropertyDefinition> written = written(config.introspect(type));
        return (creator.canCreateUsingDefault() || creator.canCreateFromObjectWith())
                && !JavaTypes.isJdk(type.getRawClass())
                && (!written.isEmpty() || type.getRawClass().getDeclaredFields().length == 0)
                && written.values().stream()
                        .allMatch(json -> !json.hasField() || path(json).isEmpty() || bean.hasProperty(json.getName()));
    }

    boolean isKey(JavaType type) {
        Class<?> raw = type.getRawClass();
        try {
            if (!StrictKeyReader.isJacksons(reading.findKeyDeserializer(type, null))) {
                return true;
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
                .filter(member -> type.isTypeOrSuperTypeOf(member) && !JsonConventions.isUnion(member))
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

    /** What writes the name of a case; null if nothing does. */
    @Nullable
    TypeSerializer tagger(JavaType type) {
        try {
            return writing.findTypeSerializer(type);
        } catch (JsonMappingException e) {
            throw new IllegalArgumentException(JsonIssues.describe(e), e);
        }
    }

    /** The properties that go into the JSON, by their names in Java. */
    Map<String, BeanPropertyDefinition> written(BeanDescription bean) {
        JsonIgnoreProperties.Value ignorals =
                config.getDefaultPropertyIgnorals(bean.getBeanClass(), bean.getClassInfo());
        Map<String, BeanPropertyDefinition> written = new LinkedHashMap<>();
        for (BeanPropertyDefinition json : bean.findProperties()) {
            if (json.getAccessor() != null
                    && (ignorals == null
                            || !ignorals.findIgnoredForSerialization().contains(json.getName()))) {
                written.put(
                        bean.getBeanClass().isRecord() ? json.getAccessor().getName() : json.getInternalName(), json);
            }
        }
        return written;
    }

    String path(BeanPropertyDefinition json) {
        return json.getAccessor().hasAnnotation(JsonUnwrapped.class) ? "" : json.getName();
    }
}
