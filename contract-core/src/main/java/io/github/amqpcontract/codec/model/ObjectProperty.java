package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.ValueClass;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * One value of an object.
 *
 * @param name its name in Java, as constraints and routing keys use it
 * @param wireName the name of its field or header
 * @param declared its declaration; null for a getter of a record that is no component
 * @param unboxed the value class whose bare value the accessor gives
 * @param statedDefault what its {@code @JsonProperty} calls its default
 * @param required whether the exported schema promises it, so that a reader may count on it
 * @param writesNull whether an absent value may be written as null rather than left out
 */
public record ObjectProperty(
        String name,
        String wireName,
        Role role,
        TypeUse value,
        AccessibleObject accessor,
        @Nullable JavaProperty declared,
        @Nullable ValueClass unboxed,
        @Nullable JsonNode statedDefault,
        @Nullable JsonUnwrapped unwrapped,
        @Nullable String description,
        boolean required,
        boolean writesNull) {

    /** Where it travels. */
    public enum Role {
        BODY,
        HEADER,
        /** Written into the body from other values, and neither read nor checked. */
        COMPUTED,
        /** Checked, but written by the object's own serializer or any-getter, if at all. */
        INNER
    }

    static ObjectProperty inner(JavaProperty declared, TypeUse value, Method accessor, @Nullable ValueClass unboxed) {
        String name = declared.name();
        return new ObjectProperty(
                name, name, Role.INNER, value, accessor, declared, unboxed, null, null, null, false, false);
    }

    /** Its name in an issue; empty if it has no level of its own in the JSON. */
    public String path() {
        return role == Role.HEADER ? "headers." + wireName : unwrapped == null ? wireName : "";
    }

    public boolean isCalled(String javaName) {
        return name.equals(javaName) || (declared != null && declared.name().equals(javaName));
    }

    /** A value of this property as its owner holds it. */
    public @Nullable Object toStored(@Nullable Object value) {
        return unboxed == null || value == null ? value : unboxed.unbox(value);
    }

    /** The reverse of {@link #toStored}. */
    public @Nullable Object fromStored(@Nullable Object stored) {
        return unboxed == null || stored == null ? stored : unboxed.box(stored);
    }

    public @Nullable Object get(Object owner) {
        try {
            return fromStored(accessor instanceof Method method ? method.invoke(owner) : ((Field) accessor).get(owner));
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(name + "() threw " + e.getCause(), e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
