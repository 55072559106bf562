package io.github.amqpcontract.codec.reflect;

import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Kotlin value class, as contract-kotlin describes it. A value of it has three forms: an instance, as in a list; the
 * bare value to which the compiler unboxes it in a property; and its content, which is what travels. The last two differ
 * for a {@code Duration}, for an unsigned number, and for a class that holds another value class. Immutable.
 */
public interface ValueClass {
    /** Null for any other class. */
    static @Nullable ValueClass of(Class<?> type) {
        return JavaTypes.isJdk(type) || Enum.class.isAssignableFrom(type)
                ? null
                : KotlinMetadata.of(type).map(KotlinMetadata::valueClass).orElse(null);
    }

    Class<?> type();

    /** Its one property. */
    JavaProperty property();

    /** Gives the bare value of an instance. */
    Method accessor();

    /** The method that stands for its constructor, and has the annotations of its parameter. */
    Method constructor();

    boolean isDuration();

    /** The largest value of an unsigned type; null for any other. */
    @Nullable
    BigInteger maximum();

    /** Whether its bare value is a code for its content, and so means nothing to a constraint. */
    boolean isCoded();

    /** This class and, in turn, each value class that it holds. */
    Stream<ValueClass> layers();

    /** The type of its content; never a primitive. */
    Type contentType();

    /** The type of the content of its innermost layer. */
    Type travelsAs();

    /** The instance for a bare value. No {@code init} block runs. */
    Object box(Object bare);

    @Nullable
    Object unbox(Object instance);

    @Nullable
    Object content(Object instance);

    /** Makes an instance as Kotlin's own code would, and throws with what its {@code init} block threw. */
    Object withContent(Object content) throws InvocationTargetException;

    /** Reads an instance or, for a property that holds it unboxed, the bare value. */
    JsonDeserializer<?> reader(boolean unboxed);

    JsonSerializer<?> writer(boolean unboxed);

    KeyDeserializer keyReader();

    JsonSerializer<?> keyWriter();
}
