package io.github.amqpcontract.codec.json;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.jsontype.impl.AsPropertyTypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.datatype.jsr310.ser.InstantSerializer;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Writes what Jackson's serializer of a class would, through one method handle that the JVM compiles as if it had been
 * written for that class. The time that this saves over reflection pays for validation.
 */
final class CompiledSerializer extends BeanSerializer {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodType WRITES =
            methodType(void.class, Object.class, JsonGenerator.class, SerializerProvider.class);

    /** The field that names this class as a union's case, looked up once. */
    private record Tag(TypeSerializer of, SerializedString name, String id) {}

    /** These are set without a lock. A race at worst compiles later, or twice. */
    private transient int writes;

    private transient volatile @Nullable MethodHandle fields;
    private transient @Nullable Tag tag;

    CompiledSerializer(BeanSerializer jacksons) {
        super(jacksons);
    }

    @Override
    protected void serializeFields(Object bean, JsonGenerator json, SerializerProvider provider) throws IOException {
        boolean early = writes < FieldReader.USES_BEFORE_COMPILING;
        if (early || provider.getActiveView() != null || _props.length == 0) {
            writes += early ? 1 : 0;
            super.serializeFields(bean, json, provider);
            return;
        }
        try {
            MethodHandle known = fields;
            if (known == null) {
                known = inTurn(0, _props.length, bean, provider);
                fields = known;
            }
            known.invokeExact(bean, json, provider);
        } catch (IOException | RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw JsonMappingException.from(json, e.getMessage(), e);
        }
    }

    @Override
    public void serializeWithType(Object bean, JsonGenerator json, SerializerProvider provider, TypeSerializer types)
            throws IOException {
        Tag known = tag;
        if (known != null && known.of.equals(types) && bean.getClass() == _handledType && !json.canWriteTypeId()) {
            json.writeStartObject(bean);
            json.writeFieldName(known.name);
            json.writeString(known.id);
            serializeFields(bean, json, provider);
            json.writeEndObject();
            return;
        }
        super.serializeWithType(bean, json, provider, types);
        if (known == null && fields != null && hasFixedTag(types) && bean.getClass() == _handledType) {
            String id = types.getTypeIdResolver().idFromValue(bean);
            tag = new Tag(types, new SerializedString(types.getPropertyName()), id);
        }
    }

    private boolean hasFixedTag(TypeSerializer types) {
        return types.getClass() == AsPropertyTypeSerializer.class
                && JavaTypes.isJacksons(types.getTypeIdResolver().getClass())
                && _typeId == null
                && _objectIdWriter == null
                && _propertyFilterId == null;
    }

    /** It joins halves, because a chain would take stack for each field at each level of nesting. */
    private MethodHandle inTurn(int from, int to, Object sample, SerializerProvider provider)
            throws ReflectiveOperationException, IOException {
        int middle = (from + to) / 2;
        return middle == from
                ? one(_props[from], sample, provider)
                : MethodHandles.foldArguments(
                        inTurn(middle, to, sample, provider), inTurn(from, middle, sample, provider));
    }

    private MethodHandle one(BeanPropertyWriter property, Object sample, SerializerProvider provider)
            throws ReflectiveOperationException, IOException {
        MethodHandle write = LOOKUP.findVirtual(BeanPropertyWriter.class, "serializeAsField", WRITES)
                .bindTo(property);
        Class<?> type = usualClass(property, sample);
        boolean plain = property.getClass() == BeanPropertyWriter.class && type != _handledType;
        JsonSerializer<?> serializer = plain ? new Settings(property).serializer(type, provider) : null;
        if (serializer != null) {
            MethodHandle name = LOOKUP.findVirtual(
                    JsonGenerator.class, "writeFieldName", methodType(void.class, SerializableString.class));
            MethodHandle value = isPlainInstant(property, serializer, provider)
                    ? LOOKUP.findStatic(CompiledSerializer.class, "writeInstant", WRITES)
                    : LOOKUP.findVirtual(JsonSerializer.class, "serialize", WRITES)
                            .bindTo(serializer);
            name = MethodHandles.insertArguments(name, 1, property.getSerializedName());
            // These take the value, and then the arguments of WRITES.
            MethodHandle field =
                    MethodHandles.dropArguments(MethodHandles.foldArguments(value, 1, name), 1, Object.class);
            MethodHandle isUsual = LOOKUP.findStatic(
                            CompiledSerializer.class, "isExactly", methodType(boolean.class, Class.class, Object.class))
                    .bindTo(type);
            write = MethodHandles.foldArguments(
                    MethodHandles.guardWithTest(isUsual, field, MethodHandles.dropArguments(write, 0, Object.class)),
                    JavaTypes.getter((AccessibleObject) property.getMember().getMember()));
        }
        MethodHandle fail =
                LOOKUP.bind(this, "fail", WRITES.insertParameterTypes(0, BeanPropertyWriter.class, Exception.class));
        return MethodHandles.catchException(write, Exception.class, fail.bindTo(property));
    }

    /** The sample's own class where it has a value, since a list is declared as an interface. */
    private static Class<?> usualClass(BeanPropertyWriter property, Object sample) {
        try {
            return property.get(sample).getClass();
        } catch (Exception noValue) {
            return JavaTypes.boxed(property.getType().getRawClass());
        }
    }

    private static boolean isPlainInstant(BeanPropertyWriter property, Object serializer, SerializerProvider provider)
            throws JsonMappingException {
        return serializer.getClass() == InstantSerializer.class
                && InstantSerializer.INSTANCE.equals(provider.findValueSerializer(Instant.class))
                && JsonFormat.Value.empty().equals(property.findPropertyFormat(provider.getConfig(), Instant.class));
    }

    static void writeInstant(Object time, JsonGenerator json, SerializerProvider provider) throws IOException {
        if (provider.isEnabled(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)) {
            InstantSerializer.INSTANCE.serialize((Instant) time, json, provider);
        } else {
            json.writeString(UtcTimes.format((Instant) time));
        }
    }

    static boolean isExactly(Class<?> type, @Nullable Object value) {
        return value != null && value.getClass() == type;
    }

    void fail(
            BeanPropertyWriter property, Exception thrown, Object bean, JsonGenerator json, SerializerProvider provider)
            throws IOException {
        wrapAndThrow(provider, thrown, bean, property.getName());
    }

    /** It extends Jackson's writer of a property only to see what is protected. */
    private static final class Settings extends BeanPropertyWriter {
        Settings(BeanPropertyWriter jacksons) {
            super(jacksons);
        }

        /** What every value of this class goes straight to; null if there is more to decide. */
        @Nullable
        JsonSerializer<?> serializer(Class<?> type, SerializerProvider provider) {
            if (_suppressableValue != null || _typeSerializer != null) {
                return null;
            }
            try {
                return _serializer != null ? _serializer : _findAndAddDynamic(_dynamicSerializers, type, provider);
            } catch (JsonMappingException | IllegalArgumentException onlyIfAValueComes) {
                return null;
            }
        }
    }
}
