package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.Serializers;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Maps the instances of Kotlin's value classes. {@link JsonConventions} does the properties that hold them unboxed. */
final class ValueClassModule extends SimpleModule {
    ValueClassModule() {
        super("amqp-contract-value-classes");
    }

    @Override
    public void setupModule(SetupContext context) {
        context.addSerializers(writers(type -> type.writer(false)));
        context.addKeySerializers(writers(ValueClass::keyWriter));
        context.addKeyDeserializers((type, config, bean) -> ifValueClass(type, ValueClass::keyReader));
        context.addDeserializers(new Deserializers.Base() {
            @Override
            public @Nullable JsonDeserializer<?> findBeanDeserializer(
                    JavaType type, DeserializationConfig config, BeanDescription bean) {
                return ifValueClass(type, found -> found.reader(false));
            }
        });
    }

    private static Serializers writers(Function<ValueClass, JsonSerializer<?>> writer) {
        return new Serializers.Base() {
            @Override
            public @Nullable JsonSerializer<?> findSerializer(
                    SerializationConfig config, JavaType type, BeanDescription bean) {
                return ifValueClass(type, writer);
            }
        };
    }

    private static <T> @Nullable T ifValueClass(JavaType type, Function<ValueClass, T> make) {
        ValueClass found = ValueClass.of(type.getRawClass());
        return found == null ? null : make.apply(found);
    }
}
