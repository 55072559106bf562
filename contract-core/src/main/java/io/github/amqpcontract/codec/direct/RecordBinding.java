package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import io.github.amqpcontract.codec.model.FieldSpellings;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A record. It has one slot that leads to the chain of its nested values, then one for each field, then one for each
 * header. It is completed after it is made, since a record may contain itself.
 */
final class RecordBinding implements ValueBinding {
    /** Each field that was seen is one bit of a long. */
    static final int MAX_COMPONENTS = Long.SIZE - 1;

    private final JavaType type;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Set<String> foldedNames = new HashSet<>();
    private ComponentBinding[] fields = {};
    private ComponentBinding[] headers = {};

    /** Takes a {@link ParsedBody}, and gives the record. */
    private MethodHandle constructor = MethodHandles.zero(Object.class);

    RecordBinding(JavaType type) {
        this.type = type;
    }

    /** @param names the name in JSON of each parameter, including those that are headers */
    void complete(
            List<ComponentBinding> inBody,
            List<ComponentBinding> inHeaders,
            PrimaryConstructor primary,
            List<String> names)
            throws ReflectiveOperationException {
        fields = inBody.toArray(ComponentBinding[]::new);
        headers = inHeaders.toArray(ComponentBinding[]::new);
        inBody.forEach(field -> positions.put(field.name, positions.size()));
        names.forEach(name -> foldedNames.add(FieldSpellings.fold(name)));
        MethodHandle[] arguments = new MethodHandle[names.size()];
        for (int i = 0; i < arguments.length; i++) {
            ComponentBinding component = i < fields.length ? fields[i] : headers[i - fields.length];
            arguments[primary.names().indexOf(component.declared.name())] = component.argument(1 + i);
        }
        MethodHandle canonical = MethodHandles.lookup().unreflectConstructor(primary.constructor());
        constructor = MethodHandles.permuteArguments(
                MethodHandles.filterArguments(
                        canonical.asType(canonical.type().changeReturnType(Object.class)), 0, arguments),
                MethodType.methodType(Object.class, ParsedBody.class),
                new int[arguments.length]);
    }

    Class<?> rawClass() {
        return type.getRawClass();
    }

    @Override
    public int parse(JsonScanner json, ParsedBody body) throws IOException {
        json.open('{');
        return parseFields(json, body, null);
    }

    /** @param foldedTag the field that has named its case, if one has */
    int parseFields(JsonScanner json, ParsedBody body, @Nullable String foldedTag) throws IOException {
        int head = body.reserve(1 + fields.length + headers.length);
        body.set(head, 0);
        int lastNested = head;
        long seen = 0;
        Set<String> unknown = null;
        int expected = 0;
        for (boolean first = foldedTag == null; json.hasMore('}', first); first = false) {
            int position = expected;
            while (position < fields.length && !json.take(fields[position].quotedName)) {
                position++;
            }
            if (position < fields.length) {
                json.expect(':');
            } else {
                String name = json.name();
                position = positions.getOrDefault(name, -1);
                if (position < 0) {
                    unknown = unknown == null ? new HashSet<>() : unknown;
                    UnusualValueException.unless(unknown.add(name) && !isAnotherSpelling(name, foldedTag));
                    json.skipValue();
                    continue;
                }
            }
            UnusualValueException.unless((seen & (1L << position)) == 0);
            seen |= 1L << position;
            int slot = head + 1 + position;
            if (fields[position].parse(json, body, slot)) {
                body.link(lastNested, slot);
                lastNested = slot;
            }
            expected = position + 1;
        }
        for (long missing = ~seen & ((1L << fields.length) - 1); missing != 0; missing &= missing - 1) {
            int position = Long.numberOfTrailingZeros(missing);
            fields[position].leaveOut(body, head + 1 + position);
        }
        for (int i = 0; i < headers.length; i++) {
            headers[i].readHeader(rawClass(), body, head + 1 + fields.length + i);
        }
        return head;
    }

    private boolean isAnotherSpelling(String name, @Nullable String foldedTag) {
        String folded = FieldSpellings.fold(name);
        return foldedNames.contains(folded) || folded.equals(foldedTag);
    }

    @Override
    public Object build(ParsedBody body, int head) throws JsonMappingException {
        for (int slot = body.next(head); slot != ParsedBody.END; ) {
            ComponentBinding field = fields[slot - head - 1];
            int next = body.next(slot);
            try {
                body.set(slot, body.add(field.value.build(body, body.get(slot))));
            } catch (JsonMappingException refusal) {
                throw JsonMappingException.wrapWithPath(refusal, rawClass(), field.name);
            }
            slot = next;
        }
        body.takeArgumentsAfter(head);
        try {
            return (Object) constructor.invokeExact(body);
        } catch (Throwable refusal) {
            throw ValueInstantiationException.from(null, "refused by its constructor", type, refusal);
        }
    }

    @Override
    public void write(Object value, BodyWriter out) throws Throwable {
        out.json.writeRaw('{');
        writeFields(value, out, true);
    }

    /** Writes the rest of an object that has been opened. */
    void writeFields(Object value, BodyWriter out, boolean emptySoFar) throws Throwable {
        boolean first = emptySoFar;
        for (ComponentBinding field : fields) {
            first &= !field.write(value, out, first);
        }
        out.json.writeRaw('}');
    }
}
