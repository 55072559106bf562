package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A property as Jackson names it for writing, joined to its declaration. Examining a type and reading its fields both
 * start from here.
 */
public record WrittenField(
        BeanPropertyDefinition json, @Nullable JavaProperty declared, JsonInclude.Include inclusion) {
    public static List<WrittenField> of(SerializationConfig config, BeanDescription bean) {
        JsonIgnoreProperties.Value ignorals =
                config.getDefaultPropertyIgnorals(bean.getBeanClass(), bean.getClassInfo());
        JsonInclude.Value inclusion =
                bean.findPropertyInclusion(config.getDefaultPropertyInclusion(bean.getBeanClass()));
        JavaClass owner = JavaClass.of(bean.getBeanClass());
        return bean.findProperties().stream()
                .filter(json -> json.getAccessor() != null)
                .filter(json -> ignorals == null
                        || !ignorals.findIgnoredForSerialization().contains(json.getName()))
                .map(json -> new WrittenField(
                        json,
                        owner.property(json.getAccessor()),
                        inclusion.withOverrides(json.findInclusion()).getValueInclusion()))
                .toList();
    }

    public String name() {
        return json.getName();
    }

    public @Nullable JsonUnwrapped unwrapped() {
        JsonUnwrapped annotation = json.getAccessor().getAnnotation(JsonUnwrapped.class);
        return annotation != null && annotation.enabled() ? annotation : null;
    }
}
