package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.JavaType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A record's component, or a plain class's property.
 *
 * @param name its name in Java
 * @param path its name in an issue: the JSON name, {@code headers.<name>}, or nothing if it has no level of its own
 * @param surelyValid true for a value that is known to meet the constraints without asking the validator
 */
record ObjectProperty(
        String name,
        String path,
        JavaType type,
        AccessibleObject accessor,
        boolean nullable,
        ValueShape shape,
        Predicate<Object> surelyValid) {
    @Nullable
    Object get(Object owner) {
        try {
            return accessor instanceof Method method ? method.invoke(owner) : ((Field) accessor).get(owner);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(name + "() threw " + e.getCause(), e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
