package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.util.ArrayList;
import java.util.List;

/** Keeps headers out of the body, and writes null where leaving a value out would make its reader fill in a default. */
final class WritingSetup extends BeanSerializerModifier {
    @Override
    public List<BeanPropertyWriter> changeProperties(
            SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> writers) {
        JavaClass owner = JavaClass.of(bean.getBeanClass());
        List<BeanPropertyWriter> kept = new ArrayList<>();
        for (BeanPropertyWriter writer : writers) {
            JavaProperty declared =
                    writer.getMember() == null || writer.isVirtual() ? null : owner.property(writer.getMember());
            if (declared == null || declared.header() == null) {
                boolean fillable = declared != null
                        && declared.mayBeAbsent()
                        && declared.hasDefault()
                        && writer.getClass() == BeanPropertyWriter.class;
                kept.add(
                        fillable && declared != null
                                ? new NullKeepingWriter(writer, writer.getFullName(), owner, declared)
                                : writer);
            }
        }
        return kept;
    }

    @Override
    public JsonSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription bean, JsonSerializer<?> writer) {
        // Before Jackson 2.19, an any-getter is not among the properties.
        return writer.getClass() == BeanSerializer.class && bean.findAnyGetter() == null
                ? new CompiledSerializer((BeanSerializer) writer)
                : writer;
    }

    private static final class NullKeepingWriter extends BeanPropertyWriter {
        private final transient JavaClass owner;
        private final transient JavaProperty declared;

        NullKeepingWriter(BeanPropertyWriter jacksons, PropertyName name, JavaClass owner, JavaProperty declared) {
            super(jacksons, name);
            this.owner = owner;
            this.declared = declared;
        }

        @Override
        protected BeanPropertyWriter _new(PropertyName name) {
            return new NullKeepingWriter(this, name, owner, declared);
        }

        @Override
        public void serializeAsField(Object bean, JsonGenerator json, SerializerProvider provider) throws Exception {
            if (JavaTypes.isAbsent(get(bean)) && owner.wouldFillIn(declared, bean)) {
                json.writeNullField(getName());
            } else {
                super.serializeAsField(bean, json, provider);
            }
        }
    }
}
