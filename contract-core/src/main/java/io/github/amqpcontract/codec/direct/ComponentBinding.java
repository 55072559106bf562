package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.core.io.SerializedString;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** One component of a record: how it gets from its field or header into a slot, and from a record into the body. */
final class ComponentBinding {
    /** What its slot holds. */
    private enum Kind {
        INT(int.class),
        LONG(long.class),
        DOUBLE(double.class),
        BOOLEAN(boolean.class),
        SCALAR(Object.class),
        /** A value that is still to be built. */
        NESTED(Object.class);

        final Class<?> carrier;

        Kind(Class<?> carrier) {
            this.carrier = carrier;
        }
    }

    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    final String name;
    final byte[] quotedName;
    final JavaProperty declared;
    final ValueBinding value;
    private final Kind kind;
    private final boolean optional;
    private final boolean mayBeAbsent;
    private final MethodHandle accessor;
    private final SerializedString asFirst;
    private final SerializedString asLater;

    ComponentBinding(ObjectProperty property, ValueBinding value) throws IllegalAccessException {
        this.name = property.wireName();
        this.quotedName = BodyWriter.quoted(name).getBytes(StandardCharsets.UTF_8);
        this.declared = Objects.requireNonNull(property.declared());
        this.value = value;
        this.kind = Stream.of(Kind.INT, Kind.LONG, Kind.DOUBLE, Kind.BOOLEAN)
                .filter(primitive -> primitive.carrier == declared.type() && declared.header() == null)
                .findFirst()
                .orElse(value instanceof ScalarBinding ? Kind.SCALAR : Kind.NESTED);
        this.optional = value instanceof OptionalBinding;
        this.mayBeAbsent = declared.mayBeAbsent() && !declared.type().isPrimitive();
        this.accessor = LOOKUP.unreflect((Method) property.accessor())
                .asType(MethodType.methodType(kind.carrier, Object.class));
        this.asFirst = new SerializedString(BodyWriter.quoted(name) + ":");
        this.asLater = new SerializedString("," + asFirst.getValue());
    }

    /** Parses the value that follows its name into the slot. True if that is still to be built. */
    boolean parse(JsonScanner json, ParsedBody body, int slot) throws IOException {
        if (kind == Kind.INT || kind == Kind.LONG) {
            body.set(slot, ((ScalarBinding) value).readWhole(json, body));
        } else if (kind == Kind.DOUBLE) {
            body.set(slot, Double.doubleToRawLongBits(((ScalarBinding) value).readDouble(json, body)));
        } else if (kind == Kind.BOOLEAN) {
            body.set(slot, json.flag() ? 1 : 0);
        } else if (json.takeNull()) {
            leaveOut(body, slot);
        } else {
            body.set(slot, value.parse(json, body));
            return kind == Kind.NESTED;
        }
        return false;
    }

    void leaveOut(ParsedBody body, int slot) throws UnusualValueException {
        UnusualValueException.unless(mayBeAbsent);
        body.set(slot, optional ? ParsedBody.EMPTY_OPTIONAL : ParsedBody.NULL);
    }

    void readHeader(Class<?> owner, ParsedBody body, int slot) throws UnusualValueException {
        List<Issue> issues = new ArrayList<>(0);
        Object header = body.message().header(owner, declared, issues);
        UnusualValueException.unless(issues.isEmpty());
        if (header == null) {
            leaveOut(body, slot);
        } else {
            body.set(slot, body.add(header));
        }
    }

    /** Takes a {@link ParsedBody}, and gives this component from the slot at this offset. */
    MethodHandle argument(int offset) throws ReflectiveOperationException {
        MethodHandle getter = kind.carrier == Object.class
                ? slotGetter("objectArgument", Object.class)
                : kind == Kind.DOUBLE
                        ? slotGetter("doubleArgument", double.class)
                        : slotGetter("longArgument", long.class);
        return MethodHandles.explicitCastArguments(
                MethodHandles.insertArguments(getter, 1, offset),
                MethodType.methodType(declared.type(), ParsedBody.class));
    }

    private static MethodHandle slotGetter(String name, Class<?> type) throws ReflectiveOperationException {
        return LOOKUP.findVirtual(ParsedBody.class, name, MethodType.methodType(type, int.class));
    }

    /** Writes its name and value. False if it is absent, and so was left out. */
    boolean write(Object owner, BodyWriter out, boolean first) throws Throwable {
        SerializedString opening = first ? asFirst : asLater;
        if (kind.carrier == Object.class) {
            Object content = (Object) accessor.invokeExact(owner);
            if (content == null || (optional && ((Optional<?>) content).isEmpty())) {
                UnusualValueException.unless(mayBeAbsent);
                return false;
            }
            out.json.writeRaw(opening);
            value.write(content, out);
            return true;
        }
        out.json.writeRaw(opening);
        switch (kind) {
            case INT -> out.json.writeNumber((int) accessor.invokeExact(owner));
            case LONG -> out.json.writeNumber((long) accessor.invokeExact(owner));
            case DOUBLE -> out.json.writeNumber((double) accessor.invokeExact(owner));
            default -> out.json.writeBoolean((boolean) accessor.invokeExact(owner));
        }
        return true;
    }
}
