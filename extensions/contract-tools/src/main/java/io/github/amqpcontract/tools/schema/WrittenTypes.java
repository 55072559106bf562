package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.github.amqpcontract.Header;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks a schema's own mapper what it writes, so that the user's annotations and modules count. For one thread. */
final class WrittenTypes {
    /** One case of a sealed or annotated type. Without a tag, it is told apart by its fields. */
    record Case(JavaType type, @Nullable String tag, int position) {
        String label() {
            return tag == null ? "#" + (position + 1) : tag;
        }
    }

    private final ObjectMapper mapper;
    private final SerializationConfig config;
    private final SerializerProvider provider;
    private final Map<JavaType, List<WrittenMember>> bodies = new HashMap<>();

    WrittenTypes(ObjectMapper mapper) {
        this.mapper = mapper;
        this.config = mapper.getSerializationConfig();
        this.provider = mapper.getSerializerProviderInstance();
    }

    ObjectMapper mapper() {
        return mapper;
    }

    JsonSerializer<Object> serializer(JavaType type, @Nullable BeanProperty property) {
        try {
            return provider.findPrimaryPropertySerializer(type, property);
        } catch (JsonMappingException e) {
            throw new UncheckedIOException(e);
        }
    }

    JsonNode write(Object value, JsonSerializer<Object> serializer) {
        try (TokenBuffer buffer = new TokenBuffer(mapper, false)) {
            serializer.serialize(value, buffer, provider);
            return mapper.readTree(buffer.asParser());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What writes the name of a case; null if nothing does. */
    @Nullable
    TypeSerializer tagger(JavaType type) {
        try {
            return provider.findTypeSerializer(type);
        } catch (JsonMappingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty for a type that stands for itself alone. */
    List<Case> cases(JavaType type) {
        TypeSerializer tagger = tagger(type);
        if (tagger == null) {
            return List.of();
        }
        var annotated = config.introspectClassAnnotations(type).getClassInfo();
        List<Class<?>> members =
                mapper.getSubtypeResolver().collectAndResolveSubtypesByClass(config, annotated).stream()
                        .<Class<?>>map(NamedType::getType)
                        .filter(member -> type.isTypeOrSuperTypeOf(member)
                                && (member.isEnum() || !Modifier.isAbstract(member.getModifiers())))
                        .distinct()
                        .sorted(Comparator.comparing(Class::getName))
                        .toList();
        List<Case> cases = new ArrayList<>();
        for (Class<?> member : members) {
            var ids = tagger.getTypeIdResolver();
            cases.add(new Case(
                    member.getTypeParameters().length == 0
                            ? mapper.constructType(member)
                            : mapper.getTypeFactory().constructSpecializedType(type, member),
                    ids == null ? null : ids.idFromValueAndType(null, member),
                    cases.size()));
        }
        return cases;
    }

    /** The one value that a wrapper is written as, if it has a {@code @JsonValue}. */
    Optional<TypeUse> wrapped(JavaType type) {
        return Optional.ofNullable(config.introspect(type).findJsonValueAccessor())
                .map(accessor -> new TypeUse(
                        accessor.getType(),
                        null,
                        written(accessor),
                        ConstraintKeywords.of(type.getRawClass(), accessor.getName())));
    }

    /** The fields of a type's JSON object, in the order in which they are written. */
    List<WrittenMember> body(JavaType type) {
        return bodies.computeIfAbsent(type, this::findBody);
    }

    private List<WrittenMember> findBody(JavaType type) {
        if (!(serializer(type, null) instanceof BeanSerializer serializer)) {
            return List.of();
        }
        BeanDescription bean = config.introspect(type);
        List<WrittenMember> members = new ArrayList<>();
        serializer.properties().forEachRemaining(property -> {
            if (property instanceof BeanPropertyWriter writer && writer.getAnnotation(JsonAnyGetter.class) == null) {
                definition(bean, writer.getMember().getName())
                        .ifPresent(json -> members.add(member(bean, json, writer, writer.getName())));
            }
        });
        // Reflection lists methods in another order on each run, so getters with no field go last, by name.
        members.sort(Comparator.comparing(
                member -> field(type.getRawClass(), member.javaName()) == null ? member.name() : ""));
        return members;
    }

    /** The components of a record that travel as headers. */
    List<WrittenMember> headers(JavaType type) {
        if (!type.isRecordType()) {
            return List.of();
        }
        BeanDescription bean = config.introspect(type);
        List<WrittenMember> members = new ArrayList<>();
        for (RecordComponent component : type.getRawClass().getRecordComponents()) {
            Header header = component.getAnnotation(Header.class);
            if (header != null) {
                definition(bean, component.getName()).ifPresent(json -> {
                    BeanProperty property = new BeanProperty.Std(
                            json.getFullName(),
                            json.getAccessor().getType(),
                            null,
                            json.getAccessor(),
                            json.getMetadata());
                    members.add(member(bean, json, property, header.value()));
                });
            }
        }
        return members;
    }

    private static Optional<BeanPropertyDefinition> definition(BeanDescription bean, String accessor) {
        return bean.findProperties().stream()
                .filter(json -> json.getAccessor() != null
                        && json.getAccessor().getName().equals(accessor))
                .findFirst();
    }

    private WrittenMember member(
            BeanDescription bean, BeanPropertyDefinition json, BeanProperty property, String name) {
        Class<?> owner = bean.getBeanClass();
        AnnotatedMember accessor = json.getAccessor();
        String javaName = owner.isRecord() ? accessor.getName() : json.getInternalName();
        Field field = field(owner, javaName);
        AnnotatedType written = owner.isRecord() && field != null ? field.getAnnotatedType() : written(accessor);
        TypeUse place = new TypeUse(accessor.getType(), property, written, ConstraintKeywords.of(owner, javaName));
        boolean optional = place.mayBeAbsent()
                || (!place.type().isPrimitive()
                        && (TypeUse.saysNullable(accessor.getAnnotated())
                                || TypeUse.saysNullable(field)
                                || (field != null && TypeUse.saysNullable(field.getAnnotatedType()))));
        // A getter with nothing behind it is written, but no reader asks for it.
        boolean read = owner.isRecord() ? field != null : json.couldDeserialize();
        JsonInclude.Include include = bean.findPropertyInclusion(config.getDefaultPropertyInclusion(owner))
                .withOverrides(json.findInclusion())
                .getValueInclusion();
        boolean writesNull =
                optional && include != JsonInclude.Include.NON_ABSENT && include != JsonInclude.Include.NON_EMPTY;
        return new WrittenMember(name, javaName, accessor, place, read && !optional, writesNull);
    }

    private static @Nullable Field field(Class<?> owner, String name) {
        return Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static AnnotatedType written(AnnotatedMember accessor) {
        return accessor.getMember() instanceof Method method
                ? method.getAnnotatedReturnType()
                : ((Field) accessor.getMember()).getAnnotatedType();
    }
}
