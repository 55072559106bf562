package io.github.amqpcontract.codec.model;

import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodType.methodType;

import io.github.amqpcontract.codec.constraint.DeclaredConstraints;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The checks of one object, joined in a method handle that the JVM compiles as if it had been written for that class. It
 * explains nothing: false only means that someone must look closer. Immutable.
 */
public final class CompiledCheck {
    private static final MethodHandle NO = MethodHandles.empty(methodType(boolean.class, Object.class));
    private static final MethodHandle YES = dropArguments(constant(boolean.class, true), 0, Object.class);

    private final MethodHandle constraints;
    private final MethodHandle all;
    private final List<ObjectProperty> rest;
    private final boolean needsValidator;

    /** How many levels of objects and arrays it looks at, its own included. */
    private final int levels;

    /** The test of a value that is not null, and how many levels it looks at. */
    private record Test(Predicate<Object> passes, int levels) {}

    /** @param open the shapes that are being compiled, since a type may contain itself */
    CompiledCheck(ObjectShape shape, DeclaredConstraints declared, Set<ObjectShape> open) {
        List<ObjectProperty> properties = shape.properties();
        needsValidator = declared.needValidator();
        MethodHandle check = needsValidator ? NO : YES;
        for (DeclaredConstraints.Quick quick :
                declared.quickChecks(name -> properties.stream().anyMatch(property -> property.isCalled(name)))) {
            check = and(check, quick.accessor(), true, quick.test());
        }
        constraints = check;
        List<ObjectProperty> others = new ArrayList<>();
        int deepest = 0;
        for (ObjectProperty property : properties) {
            Test test = property.unboxed() == null ? test(property.value(), open) : null;
            if (test == null) {
                others.add(property);
            } else {
                check = and(check, property.accessor(), property.value().nullable(), test.passes());
                deepest = Math.max(deepest, test.levels());
            }
        }
        all = check;
        rest = List.copyOf(others);
        levels = 1 + deepest;
    }

    /** Null for a type that is left to the {@link #rest}. */
    private static @Nullable Test test(TypeUse use, Set<ObjectShape> open) {
        Class<?> raw = JavaTypes.boxed(use.type().getRawClass());
        if (use.shape() instanceof ValueShape.Leaf leaf && !leaf.unitByMagnitude()) {
            return new Test(value -> raw.isInstance(value) && ValueLimits.problem(value) == null, 0);
        }
        if (use.shape() instanceof ValueShape.Maybe maybe && raw == Optional.class) {
            Test content = test(maybe.content(), open);
            return content == null
                    ? null
                    : new Test(
                            value -> value instanceof Optional<?> optional
                                    && (optional.isEmpty() || content.passes().test(optional.get())),
                            content.levels());
        }
        if (use.shape() instanceof ValueShape.Many many && raw == List.class) {
            Test element = test(many.element(), open);
            boolean nullable = many.element().nullable();
            return element == null
                    ? null
                    : new Test(
                            value -> value instanceof List<?> items && each(items, nullable, element),
                            1 + element.levels());
        }
        if (use.shape() instanceof ValueShape.Union union) {
            IdentityHashMap<Class<?>, Test> cases = new IdentityHashMap<>();
            union.cases().forEach((type, member) -> cases.put(type, test(member.content(), open)));
            Test unknown = new Test(value -> false, 0);
            return cases.containsValue(null) || union.open()
                    ? null
                    : new Test(
                            value -> cases.getOrDefault(value.getClass(), unknown)
                                    .passes()
                                    .test(value),
                            cases.values().stream().mapToInt(Test::levels).max().orElse(0));
        }
        CompiledCheck inner = use.shape() instanceof ObjectShape object ? object.compiledCheck(open) : null;
        if (inner == null || inner.needsValidator || !inner.rest.isEmpty()) {
            return null;
        }
        // The JVM takes what a lambda captures for a constant, but not a field.
        MethodHandle checks = inner.all;
        return new Test(value -> value.getClass() == raw && run(checks, value), inner.levels);
    }

    private static boolean each(List<?> items, boolean nullable, Test element) {
        for (Object item : items) {
            if (item == null ? !nullable : !element.passes().test(item)) {
                return false;
            }
        }
        return true;
    }

    /** Whether the object meets its constraints, and all its properties but the {@link #rest} are valid and fit. */
    public boolean passes(Object instance, int levelsLeft) {
        return levels <= levelsLeft && run(all, instance);
    }

    /** Whether the validator would find nothing. */
    public boolean meetsConstraints(Object instance) {
        return run(constraints, instance);
    }

    /** The properties that it does not look at, such as maps and those that contain their own class. */
    public List<ObjectProperty> rest() {
        return rest;
    }

    private static boolean run(MethodHandle check, Object instance) {
        try {
            return (boolean) check.invokeExact(instance);
        } catch (Throwable fromAnAccessor) {
            return false;
        }
    }

    private static MethodHandle and(
            MethodHandle before, AccessibleObject accessor, boolean nullable, Predicate<Object> test) {
        try {
            MethodHandle get = JavaTypes.getter(accessor);
            MethodHandle valid = guardWithTest(handle(Objects::isNull), nullable ? YES : NO, handle(test));
            return guardWithTest(before, filterReturnValue(get, valid), NO);
        } catch (ReflectiveOperationException outOfReach) {
            return NO;
        }
    }

    private static MethodHandle handle(Predicate<Object> test) throws ReflectiveOperationException {
        return MethodHandles.lookup()
                .findVirtual(Predicate.class, "test", methodType(boolean.class, Object.class))
                .bindTo(test);
    }
}
