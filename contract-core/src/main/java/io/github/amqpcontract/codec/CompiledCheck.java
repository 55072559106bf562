package io.github.amqpcontract.codec;

import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.github.amqpcontract.codec.constraint.DeclaredConstraints;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.ValueLimits;
import io.github.amqpcontract.codec.model.ValueShape;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A shape's checks as one method handle, which the JVM compiles as if it had been written for that type. True means that
 * a {@link PayloadValidator} would find nothing. False only means that one must look, so whatever is unusual gives false.
 */
final class CompiledCheck {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodHandle NO = always(false);
    private static final MethodHandle YES = always(true);

    /** These two bound the work for a type that contains itself, or has very many parts. */
    private static final int MAX_LEVELS = 6;

    private static final int MAX_PROPERTIES = 200;

    private final MethodHandle check;
    private int properties;

    CompiledCheck(ValueShape shape) {
        try {
            check = of(shape, 0);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("a method of CompiledCheck, or an opened accessor, is out of reach", impossible);
        }
    }

    boolean passes(Object payload, int maxNesting) {
        try {
            return maxNesting >= MAX_LEVELS && (boolean) check.invokeExact(payload);
        } catch (Throwable fromAnAccessor) {
            return false;
        }
    }

    private MethodHandle of(ValueShape shape, int level) throws ReflectiveOperationException {
        if (shape instanceof ValueShape.Leaf leaf) {
            Class<?> type = leaf.type();
            return leaf.unitByMagnitude()
                    ? NO
                    : handle(value -> type.isInstance(value) && ValueLimits.problem(value) == null);
        }
        if (shape instanceof ValueShape.Maybe maybe) {
            return around("isEmptyOr", of(maybe.content().shape(), level));
        }
        if (level == MAX_LEVELS) {
            return NO;
        }
        if (shape instanceof ValueShape.Many many) {
            MethodHandle element =
                    orNull(many.element().nullable(), of(many.element().shape(), level + 1));
            boolean canCrowd = Set.class.isAssignableFrom(many.type())
                    && ValueLimits.canCrowd(many.element().type().getRawClass());
            MethodHandle fits = canCrowd
                    ? handle(value -> value instanceof Set<?> set && set.size() <= ValueLimits.MAX_EQUAL_HASHES)
                    : YES;
            return both(handle(many.type()::isInstance), both(fits, around("each", element)));
        }
        if (shape instanceof ValueShape.Union union) {
            MethodHandle any = NO;
            for (ValueShape.Case each : union.cases().values()) {
                ValueShape member = each.content().shape();
                any = member instanceof ObjectShape ? guardWithTest(of(member, level), YES, any) : any;
            }
            return any;
        }
        if (!(shape instanceof ObjectShape object)) {
            return NO;
        }
        DeclaredConstraints constraints = object.constraints();
        return constraints == null
                ? handle(object.rawClass()::isInstance)
                : constraints.needValidator() ? NO : struct(object, level);
    }

    private MethodHandle struct(ObjectShape struct, int level) throws ReflectiveOperationException {
        Class<?> type = struct.rawClass();
        MethodHandle all = YES;
        for (ObjectProperty property : struct.properties()) {
            if (!(property.accessor() instanceof Method accessor) || ++properties > MAX_PROPERTIES) {
                return NO;
            }
            MethodHandle get = property.unboxed() == null
                    ? LOOKUP.unreflect(accessor).asType(methodType(Object.class, Object.class))
                    : LOOKUP.bind(property, "get", methodType(Object.class, Object.class));
            MethodHandle valid =
                    both(handle(property.surelyValid()), of(property.value().shape(), level + 1));
            all = both(filterReturnValue(get, orNull(property.value().nullable(), valid)), all);
        }
        return both(handle(value -> value.getClass() == type), all);
    }

    private static MethodHandle orNull(boolean nullable, MethodHandle check) throws ReflectiveOperationException {
        return guardWithTest(handle(Objects::isNull), nullable ? YES : NO, check);
    }

    private static MethodHandle both(MethodHandle first, MethodHandle second) {
        return guardWithTest(first, second, NO);
    }

    private static MethodHandle always(boolean answer) {
        return dropArguments(constant(boolean.class, answer), 0, Object.class);
    }

    private static MethodHandle handle(Predicate<Object> test) throws ReflectiveOperationException {
        return LOOKUP.findVirtual(Predicate.class, "test", methodType(boolean.class, Object.class))
                .bindTo(test);
    }

    private static MethodHandle around(String name, MethodHandle inner) throws ReflectiveOperationException {
        return insertArguments(
                LOOKUP.findStatic(
                        CompiledCheck.class, name, methodType(boolean.class, MethodHandle.class, Object.class)),
                0,
                inner);
    }

    static boolean isEmptyOr(MethodHandle check, Object value) throws Throwable {
        return value instanceof Optional<?> optional
                && (optional.isEmpty() || (boolean) check.invokeExact((Object) optional.get()));
    }

    static boolean each(MethodHandle check, Object value) throws Throwable {
        if (!(value instanceof Collection<?> items)) {
            return false;
        }
        for (Object item : items) {
            if (!(boolean) check.invokeExact(item)) {
                return false;
            }
        }
        return true;
    }
}
