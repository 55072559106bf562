package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One value of an object.
 *
 * @param name its name in Java, as constraints and routing keys use it
 * @param wireName the name of its field or header
 * @param declared its declaration; null for a getter of a record that is no component
 * @param required whether the exported schema promises it, so that a reader may count on it
 * @param writesNull whether an absent value may be written as null rather than left out
 * @param surelyValid true for a value that is known to meet the constraints without asking the validator
 */
public record ObjectProperty(
        String name,
        String wireName,
        Role role,
        TypeUse value,
        AccessibleObject accessor,
        @Nullable JavaProperty declared,
        @Nullable JsonUnwrapped unwrapped,
        @Nullable String description,
        boolean required,
        boolean writesNull,
        Predicate<Object> surelyValid) {

    /** Where it travels. */
    public enum Role {
        BODY,
        HEADER,
        /** Written into the body from other values, and neither read nor checked. */
        COMPUTED,
        /** Checked, but written by the object's own serializer or any-getter, if at all. */
        INNER
    }

    /** Its name in an issue; empty if it has no level of its own in the JSON. */
    public String path() {
        return role == Role.HEADER ? "headers." + wireName : unwrapped == null ? wireName : "";
    }

    public boolean isCalled(String javaName) {
        return name.equals(javaName) || (declared != null && declared.name().equals(javaName));
    }

    public @Nullable Object get(Object owner) {
        try {
            return accessor instanceof Method method ? method.invoke(owner) : ((Field) accessor).get(owner);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(name + "() threw " + e.getCause(), e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
