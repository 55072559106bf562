package io.github.amqpcontract.codec.json;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import io.github.amqpcontract.codec.json.FieldTable.Entry;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of an object for as long as they come as we write them, through one method handle that the JVM
 * compiles as if it had been written for that class. It has no rules of its own: if anything is left to decide, the
 * {@link FieldReader} goes on from the same token, with the values so far. Immutable.
 */
final class CompiledReader {
    /** A method handle has at most 255 parameters. */
    static final int MAX_FIELDS = 200;

    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    /**
     * Reads one field. It is a record, because the JVM then treats its fields as constants.
     *
     * @param plain the type of a value whose reader would only ask the parser for it; else {@code Object}
     */
    private record Step(FieldTable table, Entry entry, SerializedString name, Class<?> plain, boolean needed) {
        @SuppressWarnings("UnusedMethod") // a method handle calls it
        @Nullable
        Object read(MessageParser json) throws IOException {
            if (!json.claim(name)) {
                json.lacksField |= needed;
                return ObjectAssembly.MISSING;
            }
            JsonToken token = json.nextToken();
            try {
                if (plain == String.class && token == JsonToken.VALUE_STRING) {
                    return json.body().getText();
                } else if (plain == int.class && token == JsonToken.VALUE_NUMBER_INT) {
                    return json.body().getIntValue();
                } else if (plain == long.class && token == JsonToken.VALUE_NUMBER_INT) {
                    return json.body().getLongValue();
                } else if (token == JsonToken.VALUE_NULL && entry.refusesNull(json.context())) {
                    json.stopClaiming();
                    return FieldReader.REFUSED_NULL;
                }
                return entry.read(json, json.context());
            } catch (IOException | RuntimeException e) {
                throw table.at(entry, e);
            }
        }
    }

    private final MethodHandle read;

    CompiledReader(FieldTable table, ObjectAssembly assembly, FieldReader general) throws ReflectiveOperationException {
        int count = table.written.size();
        MethodHandle[] steps = new MethodHandle[count + 1];
        for (int i = 0; i < count; i++) {
            Entry entry = table.written.get(i);
            Step step = new Step(
                    table, entry, new SerializedString(entry.path()), plain(entry), !assembly.canDoWithout(entry));
            steps[1 + i] = LOOKUP.bind(step, "read", methodType(Object.class, MessageParser.class));
        }
        MethodHandle rest = LOOKUP.bind(
                        general, "resume", methodType(Object.class, MessageParser.class, Object[].class))
                .asCollector(Object[].class, count);
        MethodHandle make = assembly.maker();
        MethodHandle isDone = LOOKUP.findVirtual(MessageParser.class, "claimEnd", methodType(boolean.class));
        MethodHandle end = make == null ? rest : MethodHandles.guardWithTest(isDone, make, rest);
        // Filters run from left to right, and each gets the one parser.
        read = MethodHandles.permuteArguments(
                MethodHandles.filterArguments(end, 0, steps),
                methodType(Object.class, MessageParser.class),
                new int[count + 1]);
    }

    private static Class<?> plain(Entry entry) {
        SettableBeanProperty property = Objects.requireNonNull(entry.property());
        JsonDeserializer<?> reader = property.getValueDeserializer();
        boolean plain = reader instanceof NumberReader || reader.getClass() == StringDeserializer.class;
        return plain && !property.hasValueTypeDeserializer()
                ? property.getType().getRawClass()
                : Object.class;
    }

    @Nullable
    Object read(MessageParser json) throws IOException {
        boolean outer = json.lacksField;
        json.lacksField = false;
        try {
            return (Object) read.invokeExact(json);
        } catch (IOException | RuntimeException | Error e) {
            throw e;
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        } finally {
            json.lacksField = outer;
        }
    }
}
