package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.util.NameTransformer;
import io.github.amqpcontract.codec.json.FieldTable.Entry;
import io.github.amqpcontract.codec.json.FieldTable.WhenMissing;
import io.github.amqpcontract.codec.model.StatedDefaults;
import io.github.amqpcontract.codec.model.WrittenField;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link FieldTable} of one class, from its model and from the properties that Jackson can set. Immutable. */
final class FieldTables {
    private final ReadingSetup setup;
    private final JavaType type;
    private final Set<String> ignored;
    private final boolean takesAnyName;

    /** @param bean the class, or its builder, as Jackson reads it */
    FieldTables(ReadingSetup setup, DeserializationConfig config, BeanDescription bean, JavaType type) {
        this.setup = setup;
        this.type = type;
        this.ignored = ignoredNames(config, bean);
        this.takesAnyName = bean.findAnySetterAccessor() != null
                || JavaClass.of(type.getRawClass()).properties().stream()
                        .anyMatch(property -> property.annotation(JsonAnySetter.class) != null);
    }

    static Set<String> ignoredNames(DeserializationConfig config, BeanDescription bean) {
        Set<String> names = new HashSet<>(bean.getIgnoredPropertyNames());
        JsonIgnoreProperties.Value ignorals =
                config.getDefaultPropertyIgnorals(bean.getBeanClass(), bean.getClassInfo());
        if (ignorals != null) {
            names.addAll(ignorals.findIgnoredForDeserialization());
        }
        return names;
    }

    /** @param unwrapping how the names change if the fields stand in another object, which then does the respelling */
    FieldTable table(BeanDeserializerBase reader, DeserializationConfig config, @Nullable NameTransformer unwrapping) {
        NameTransformer rename = unwrapping == null ? NameTransformer.NOP : unwrapping;
        Map<String, SettableBeanProperty> settable = new LinkedHashMap<>();
        reader.creatorProperties().forEachRemaining(parameter -> settable.put(parameter.getName(), parameter));
        reader.properties().forEachRemaining(property -> settable.putIfAbsent(property.getName(), property));
        List<WrittenField> written = setup.writtenFields(type);
        List<Entry> entries = new ArrayList<>();
        for (SettableBeanProperty property : inDeclaredOrder(settable.values())) {
            if (!isTakenByName(property)) {
                continue;
            }
            JavaProperty byMember = JavaClass.propertyOf(property.getMember());
            // Lombok's "boolean isGift" is written as "gift", while its builder and constructor take "isGift".
            Optional<WrittenField> field = written.stream()
                    .filter(other -> rename.transform(other.name()).equals(property.getName()))
                    .findFirst()
                    .or(() -> written.stream()
                            .filter(other -> byMember != null && byMember.equals(other.declared()))
                            .filter(other -> !settable.containsKey(rename.transform(other.name())))
                            .findFirst());
            JavaProperty declared = field.map(WrittenField::declared).orElse(byMember);
            String path = field.map(found -> rename.transform(found.name())).orElse(property.getName());
            List<String> names = Stream.of(
                            Stream.of(property.getName(), path),
                            property.findAliases(config).stream().map(PropertyName::getSimpleName),
                            storedNames(declared))
                    .flatMap(Function.identity())
                    .distinct()
                    .toList();
            WhenMissing whenMissing = declared == null ? WhenMissing.NOTHING : whenMissing(property, declared, field);
            // What may be absent is written by leaving it out, so a default there would replace a value that was sent.
            JsonNode stated = declared == null
                            || declared.mayBeAbsent()
                            || whenMissing == WhenMissing.NOTHING
                            || whenMissing == WhenMissing.READ_HEADER
                    ? null
                    : StatedDefaults.of(setup.mappings(), property, declared);
            boolean needsValue = declared != null
                    && !declared.mayBeAbsent()
                    && (declared.type().isPrimitive() || owner().isDeclarative());
            entries.add(new Entry(
                    entries.size(),
                    property.getName(),
                    names,
                    path,
                    stated == null ? whenMissing : WhenMissing.READ_STAND_IN,
                    needsValue,
                    property,
                    declared,
                    stated == null && whenMissing == WhenMissing.READ_STAND_IN ? NullNode.getInstance() : stated));
        }
        if (unwrapping == null) {
            hoistedNames(written, new HashSet<>(Set.of(type)))
                    .filter(name -> !settable.containsKey(name))
                    .distinct()
                    .forEach(name -> entries.add(Entry.named(entries.size(), name)));
        }
        // Beside an any-setter, "Note" may be meant for it. So only a field that must be there is respelled.
        return new FieldTable(
                type.getRawClass(),
                entries,
                written.stream().map(WrittenField::name).toList(),
                ignored,
                entry -> unwrapping == null
                        && (!takesAnyName
                                || entry.whenMissing() == WhenMissing.REFUSE
                                || (entry.standIn() != null && !entry.standIn().isNull())));
    }

    /** Stored messages of a Kotlin bean name a value class's property by its getter, as in {@code seat-0SUUUXw}. */
    private Stream<String> storedNames(@Nullable JavaProperty declared) {
        Method getter = declared == null || owner().constructor() != null ? null : declared.getter();
        if (getter == null || !getter.getName().contains("-")) {
            return Stream.empty();
        }
        String stem = getter.getName().replaceFirst("^(get|is)", "");
        return Stream.of(Character.toLowerCase(stem.charAt(0)) + stem.substring(1));
    }

    private List<SettableBeanProperty> inDeclaredOrder(Collection<SettableBeanProperty> properties) {
        List<JavaProperty> declared = new ArrayList<>(owner().properties());
        return properties.stream()
                .sorted(Comparator.comparingInt(
                        property -> declared.indexOf(JavaClass.propertyOf(property.getMember()))))
                .toList();
    }

    private JavaClass owner() {
        return JavaClass.of(type.getRawClass());
    }

    private boolean isTakenByName(SettableBeanProperty property) {
        JsonUnwrapped unwrapped = property.getAnnotation(JsonUnwrapped.class);
        return !property.isIgnorable()
                && !ignored.contains(property.getName())
                && property.getInjectableValueId() == null
                && (unwrapped == null || !unwrapped.enabled())
                && property.getAnnotation(JsonAnySetter.class) == null;
    }

    private WhenMissing whenMissing(
            SettableBeanProperty property, JavaProperty declared, Optional<WrittenField> written) {
        boolean parameter = property.getMember() instanceof AnnotatedParameter;
        if (declared.header() != null) {
            return WhenMissing.READ_HEADER;
        }
        if ((declared.hasDefault() && (!parameter || owner().constructor() != null || owner().isKotlin()))
                || declared.nullness().nullable()) {
            return WhenMissing.NOTHING;
        }
        if (JavaTypes.isOptional(declared.type())) {
            return parameter ? WhenMissing.NOTHING : WhenMissing.READ_STAND_IN;
        }
        if (written.isEmpty() && !parameter) {
            return WhenMissing.NOTHING;
        }
        if (setup.lenient()
                && (property.getType().isCollectionLikeType()
                        || property.getType().isMapLikeType())) {
            return WhenMissing.READ_STAND_IN;
        }
        if (owner().isDeclarative()) {
            return WhenMissing.REFUSE;
        }
        if (!declared.type().isPrimitive()) {
            return WhenMissing.LEAVE_TO_CLASS;
        }
        boolean zeroIsLeftOut = !parameter
                && written.filter(field -> field.inclusion() == JsonInclude.Include.NON_DEFAULT)
                        .isPresent();
        return zeroIsLeftOut ? WhenMissing.NOTHING : WhenMissing.REFUSE;
    }

    /** The names that {@code @JsonUnwrapped} properties bring into this object. */
    private Stream<String> hoistedNames(List<WrittenField> fields, Set<JavaType> within) {
        List<String> names = new ArrayList<>();
        for (WrittenField field : fields) {
            JsonUnwrapped unwrapped = field.unwrapped();
            JavaType declared = field.json().getAccessor().getType();
            JavaType inner = declared.isReferenceType() ? declared.getReferencedType() : declared;
            if (unwrapped != null && within.add(inner)) {
                List<WrittenField> its = setup.writtenFields(inner);
                Stream.concat(
                                its.stream()
                                        .filter(own -> own.unwrapped() == null)
                                        .map(WrittenField::name),
                                hoistedNames(its, within))
                        .forEach(name -> names.add(unwrapped.prefix() + name + unwrapped.suffix()));
                within.remove(inner);
            }
        }
        return names.stream();
    }
}
