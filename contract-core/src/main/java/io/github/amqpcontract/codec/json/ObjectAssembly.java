package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import io.github.amqpcontract.codec.json.FieldTable.Entry;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** How the fields of one kind of object become an instance. Immutable: what has been read so far is in its "parts". */
interface ObjectAssembly {
    /** Stands for a value that the object has not given, which differs from null. */
    Object MISSING = new Object();

    /** The parts of a new object. */
    Object start(JsonParser json, DeserializationContext context) throws IOException;

    /** Adds a finished value, and gives the parts to go on with. */
    Object put(Object parts, Entry field, @Nullable Object value) throws IOException;

    /** Adds the value that the parser stands on, and gives the parts to go on with. */
    default Object take(Object parts, Entry field, JsonParser json, DeserializationContext context) throws IOException {
        return put(parts, field, field.read(json, context));
    }

    /** Takes the value of a field that is none of the object's. */
    void takeOther(Object parts, String name, JsonParser json, DeserializationContext context) throws IOException;

    /** Whether it needs a field's tokens, because it does not merely skip what is none of the object's. */
    boolean needsTokens();

    @Nullable
    Object finish(Object parts, JsonParser json, DeserializationContext context) throws IOException;

    /** Whether the values may all be read before the parts are started. */
    default boolean takesValuesLater() {
        return false;
    }

    /** Whether its {@link #maker} takes {@link #MISSING} for this field. */
    default boolean canDoWithout(Entry field) {
        return false;
    }

    /**
     * Does all the steps at once: it takes a {@link MessageParser} and the value of each written field, and gives the
     * instance. Null if an instance needs more than those, such as a header.
     */
    default @Nullable MethodHandle maker() throws ReflectiveOperationException {
        return null;
    }
}
