package io.github.amqpcontract.codec.reflect;

import io.github.amqpcontract.Header;
import io.github.amqpcontract.MessageId;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One named value of a class, whatever the class is: a record's component, a Kotlin property, or a field with its getter.
 *
 * @param places wherever a compiler may have put its annotations
 * @param hasDefault whether the class gives it a value when nobody else does
 * @param unboxed the Kotlin value class that it is declared with, if {@code type} is that of the bare value inside
 */
public record JavaProperty(
        String name,
        Class<?> type,
        @Nullable Field field,
        @Nullable Method getter,
        List<AnnotatedElement> places,
        Nullness nullness,
        boolean hasDefault,
        @Nullable ValueClass unboxed) {

    public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
        for (AnnotatedElement place : places) {
            A found = place.getAnnotation(kind);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The name of the header that it travels in; null if it is in the body. */
    public @Nullable String header() {
        Header header = annotation(Header.class);
        return header == null ? null : header.value();
    }

    public boolean isMessageId() {
        return annotation(MessageId.class) != null;
    }

    public boolean mayBeAbsent() {
        return nullness.nullable() || JavaTypes.isOptional(type);
    }
}
