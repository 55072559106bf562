package io.github.amqpcontract.codec.json;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.impl.PropertyValueBuffer;
import io.github.amqpcontract.codec.json.FieldTable.Entry;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls a constructor or a factory that takes values, and then any setters. Its parts are the value of each entry. */
final class CreatorAssembly implements ObjectAssembly {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private final JacksonBean jacksons;
    private final FieldTable table;
    private final SettableBeanProperty[] parameters;

    /** For each entry, the argument that simply stands for it when it is left out, or else {@link #MISSING}. */
    private final @Nullable Object[] absent;

    CreatorAssembly(JacksonBean jacksons, FieldTable table, DeserializationContext context) {
        this.jacksons = jacksons;
        this.table = table;
        parameters = jacksons.getValueInstantiator().getFromObjectArguments(context.getConfig());
        absent = new Object[table.entries.length];
        for (Entry entry : table.entries) {
            absent[entry.index()] = absent(entry, context);
        }
    }

    private static @Nullable Object absent(Entry entry, DeserializationContext context) {
        try {
            Object value = entry.property() instanceof CreatorProperty parameter && entry.isSimplyOptional()
                    ? parameter.getNullValueProvider().getAbsentValue(context)
                    : MISSING;
            return JavaTypes.isAbsent(value) ? value : MISSING;
        } catch (JsonMappingException | RuntimeException onlyIfItIsMissing) {
            return MISSING;
        }
    }

    @Override
    public Object start(JsonParser json, DeserializationContext context) {
        Object[] values = new Object[absent.length];
        Arrays.fill(values, MISSING);
        return values;
    }

    @Override
    public Object put(Object parts, Entry field, @Nullable Object value) {
        ((@Nullable Object[]) parts)[field.index()] = value;
        return parts;
    }

    @Override
    public void takeOther(Object parts, String name, JsonParser json, DeserializationContext context)
            throws IOException {
        jacksons.takeOther(table.owner, name, json, context);
    }

    @Override
    public boolean needsTokens() {
        return false;
    }

    @Override
    public @Nullable Object finish(Object parts, JsonParser json, DeserializationContext context) throws IOException {
        Object[] values = (Object[]) parts;
        PropertyValueBuffer arguments = jacksons.creator().startBuilding(json, context, null);
        // Jackson calls the setters in the reverse of the order in which it gets them.
        for (int i = values.length - 1; i >= 0; i--) {
            SettableBeanProperty property = table.entries[i].property();
            if (values[i] != MISSING && property instanceof CreatorProperty) {
                arguments.assignParameter(property, values[i]);
            } else if (values[i] != MISSING) {
                arguments.bufferProperty(property, values[i]);
            }
        }
        try {
            return jacksons.creator().build(context, arguments);
        } catch (RuntimeException e) {
            throw jacksons.refusal(e, context);
        }
    }

    @Override
    public boolean takesValuesLater() {
        return true;
    }

    @Override
    public boolean canDoWithout(Entry field) {
        return absent[field.index()] != MISSING;
    }

    @Override
    public @Nullable MethodHandle maker() throws ReflectiveOperationException {
        int count = parameters.length;
        if (!jacksons.hasPlainInstantiator()
                || table.entries.length != count
                || table.written.size() != count
                || !table.written.stream().allMatch(entry -> entry.property() instanceof CreatorProperty)) {
            return null;
        }
        Member creator = jacksons.getValueInstantiator().getWithArgsCreator().getMember();
        MethodHandle call = creator instanceof Method factory
                ? LOOKUP.unreflect(factory)
                : LOOKUP.unreflectConstructor((Constructor<?>) creator);
        MethodHandle make = MethodHandles.catchException(
                MethodHandles.dropArguments(
                        call.asFixedArity().asType(MethodType.genericMethodType(count)), 0, MessageParser.class),
                Throwable.class,
                LOOKUP.bind(
                                this,
                                "refuse",
                                methodType(Object.class, Throwable.class, MessageParser.class, Object[].class))
                        .asCollector(Object[].class, count));
        MethodHandle orElse = LOOKUP.findStatic(CreatorAssembly.class, "orElse", MethodType.genericMethodType(2));
        int[] order = new int[1 + count];
        for (int i = 0; i < count; i++) {
            Entry entry = table.written.get(i);
            int position = 1 + Objects.requireNonNull(entry.property()).getCreatorIndex();
            order[position] = 1 + i;
            if (canDoWithout(entry)) {
                make = MethodHandles.filterArguments(make, position, orElse.bindTo(absent[entry.index()]));
            }
        }
        return MethodHandles.permuteArguments(make, make.type(), order);
    }

    static @Nullable Object orElse(@Nullable Object absent, @Nullable Object value) {
        return value == MISSING ? absent : value;
    }

    Object refuse(Throwable thrown, MessageParser json, Object[] arguments) throws JsonMappingException {
        if (thrown instanceof NullPointerException) {
            ConstructorCall.refuseNullElement(parameters, arguments);
        }
        throw jacksons.refusal(thrown, json.context());
    }
}
