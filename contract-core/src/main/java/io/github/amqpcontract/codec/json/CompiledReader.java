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
import java.lang.invoke.MethodType;
import java.util.Map;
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
    private static final MethodType READS = methodType(Object.class, MessageParser.class);
    private static final MethodHandle MISSING = MethodHandles.dropArguments(
            MethodHandles.constant(Object.class, ObjectAssembly.MISSING), 0, MessageParser.class);
    private static final Map<Class<?>, String> PLAIN =
            Map.of(String.class, "readText", int.class, "readInt", long.class, "readLong");

    /**
     * Reads one field. The JVM treats a record's fields as constants, but only in a method small enough to be inlined, so
     * each kind of value has its own. Each moves on to the value, whatever that turns out to be.
     */
    @SuppressWarnings({"UnusedMethod", "DoNotCallSuggester"}) // method handles call them
    private record Step(FieldTable table, Entry entry, SerializedString name, boolean needed) {
        boolean claim(MessageParser json) throws IOException {
            boolean found = json.claim(name);
            json.lacksField |= needed && !found;
            return found;
        }

        private @Nullable Object readText(MessageParser json) throws IOException {
            String text = json.body().nextTextValue();
            return text != null ? text : readCurrent(json, json.currentToken());
        }

        private @Nullable Object readInt(MessageParser json) throws IOException {
            int number = json.body().nextIntValue(0);
            return json.hasToken(JsonToken.VALUE_NUMBER_INT) ? (Object) number : readCurrent(json, json.currentToken());
        }

        private @Nullable Object readLong(MessageParser json) throws IOException {
            long number = json.body().nextLongValue(0);
            return json.hasToken(JsonToken.VALUE_NUMBER_INT) ? (Object) number : readCurrent(json, json.currentToken());
        }

        /** It claims and catches by itself, because handles for that would take stack at each level of nesting. */
        private @Nullable Object readAny(MessageParser json) throws IOException {
            boolean found = claim(json);
            try {
                return found ? readCurrent(json, json.body().nextToken()) : ObjectAssembly.MISSING;
            } catch (IOException | RuntimeException e) {
                return fail(e);
            }
        }

        private @Nullable Object readCurrent(MessageParser json, JsonToken token) throws IOException {
            json.follow(token);
            if (token == JsonToken.VALUE_NULL && entry.refusesNull(json.context())) {
                json.stopClaiming();
                return FieldReader.REFUSED_NULL;
            }
            return entry.read(json, json.context());
        }

        Object fail(Exception thrown) throws IOException {
            throw table.at(entry, thrown);
        }
    }

    private final MethodHandle read;

    CompiledReader(FieldTable table, ObjectAssembly assembly, FieldReader general) throws ReflectiveOperationException {
        int count = table.written.size();
        MethodHandle[] steps = new MethodHandle[count + 1];
        for (int i = 0; i < count; i++) {
            Entry entry = table.written.get(i);
            Step step = new Step(table, entry, new SerializedString(entry.path()), !assembly.canDoWithout(entry));
            String plain = plainMethod(entry);
            MethodHandle value = LOOKUP.bind(step, plain == null ? "readAny" : plain, READS);
            MethodHandle claim = LOOKUP.bind(step, "claim", READS.changeReturnType(boolean.class));
            MethodHandle fail = LOOKUP.bind(step, "fail", methodType(Object.class, Exception.class));
            steps[1 + i] = plain == null
                    ? value
                    : MethodHandles.guardWithTest(
                            claim, MethodHandles.catchException(value, Exception.class, fail), MISSING);
        }
        MethodHandle rest = LOOKUP.bind(
                        general, "resume", methodType(Object.class, MessageParser.class, Object[].class))
                .asCollector(Object[].class, count);
        MethodHandle make = assembly.maker();
        MethodHandle isDone = LOOKUP.findVirtual(MessageParser.class, "claimEnd", methodType(boolean.class));
        MethodHandle end = make == null ? rest : MethodHandles.guardWithTest(isDone, make, rest);
        // Filters run from left to right, and each gets the one parser.
        read = MethodHandles.permuteArguments(MethodHandles.filterArguments(end, 0, steps), READS, new int[count + 1]);
    }

    /** The method of a step for a value whose reader would only ask the parser for it; null for any other. */
    private static @Nullable String plainMethod(Entry entry) {
        SettableBeanProperty property = Objects.requireNonNull(entry.property());
        JsonDeserializer<?> reader = property.getValueDeserializer();
        boolean plain = reader instanceof NumberReader || reader.getClass() == StringDeserializer.class;
        Class<?> type = property.getType().getRawClass();
        return plain && !property.hasValueTypeDeserializer() ? PLAIN.get(type) : null;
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
