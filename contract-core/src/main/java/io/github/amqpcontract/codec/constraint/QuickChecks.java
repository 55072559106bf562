package io.github.amqpcontract.codec.constraint;

import com.fasterxml.jackson.databind.type.TypeFactory;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import jakarta.validation.constraints.AssertFalse;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Negative;
import jakarta.validation.constraints.NegativeOrZero;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.hibernate.validator.constraints.CodePointLength;
import org.jspecify.annotations.Nullable;

/**
 * The common constraints as plain predicates, which keep the validator off a valid message's path. True means that the
 * validator would accept the value. False only means that it must be asked, so a check may err on that side.
 */
final class QuickChecks {
    static final Predicate<Object> ANYTHING = value -> true;

    private static final Set<Class<?>> WHOLE = Set.of(Byte.class, Short.class, Integer.class, Long.class);
    private static final java.util.regex.Pattern PLAIN_EMAIL =
            java.util.regex.Pattern.compile("[\\w+-]++(?:\\.[\\w+-]++)*+@[a-zA-Z0-9]++(?:[.-][a-zA-Z0-9]++)*+");

    private QuickChecks() {}

    /** Checks these constraints and those on the type's arguments; null if one of them has no quick check. */
    static @Nullable Predicate<Object> of(List<Annotation> constraints, AnnotatedType type) {
        if (!(type.getType() instanceof Class) && !(type instanceof AnnotatedParameterizedType)) {
            return constraints.isEmpty() && !DeclaredConstraints.inside(type) ? ANYTHING : null;
        }
        Class<?> raw = TypeFactory.rawClass(type.getType());
        Predicate<Object> all = DeclaredConstraints.inside(type) ? contents(raw, type) : ANYTHING;
        for (Annotation constraint : constraints) {
            Predicate<Object> one = one(constraint, JavaTypes.boxed(raw));
            if (all == null || one == null) {
                return null;
            }
            all = all.equals(ANYTHING) ? one : all.and(one);
        }
        return all;
    }

    private static @Nullable Predicate<Object> contents(Class<?> raw, AnnotatedType type) {
        if (!(type instanceof AnnotatedParameterizedType generic)) {
            return null;
        }
        AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
        Predicate<Object> first = of(DeclaredConstraints.on(arguments[0]), arguments[0]);
        if (first == null) {
            return null;
        }
        if (raw == Optional.class) {
            return value -> ((Optional<?>) value).isEmpty() || first.test(((Optional<?>) value).get());
        }
        if (raw == List.class || raw == Set.class || raw == Collection.class) {
            return value -> each((Collection<?>) value, first);
        }
        Predicate<Object> second = raw == Map.class ? of(DeclaredConstraints.on(arguments[1]), arguments[1]) : null;
        return second == null
                ? null
                : value -> each(((Map<?, ?>) value).keySet(), first) && each(((Map<?, ?>) value).values(), second);
    }

    private static boolean each(Collection<?> items, Predicate<Object> check) {
        for (Object item : items) {
            if (item != null && !check.test(item)) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Predicate<Object> one(Annotation constraint, Class<?> type) {
        if (constraint instanceof NotNull) {
            return ANYTHING;
        }
        if (type == Boolean.class) {
            if (constraint instanceof AssertTrue) {
                return Boolean.TRUE::equals;
            }
            return constraint instanceof AssertFalse ? Boolean.FALSE::equals : null;
        }
        try {
            if (WHOLE.contains(type) || type == BigDecimal.class || type == Double.class) {
                return number(constraint, type);
            }
            if (constraint instanceof NotEmpty || constraint instanceof Size) {
                return size(constraint, type);
            }
            return type == String.class ? text(constraint) : null;
        } catch (IllegalArgumentException badAttribute) {
            return null;
        }
    }

    private static @Nullable Predicate<Object> size(Annotation constraint, Class<?> type) {
        IntPredicate fits =
                constraint instanceof Size size ? between(size.min(), size.max()) : between(1, Integer.MAX_VALUE);
        if (fits == null) {
            return null;
        }
        if (type == String.class) {
            return value -> fits.test(((String) value).length());
        }
        if (Collection.class.isAssignableFrom(type)) {
            return value -> fits.test(((Collection<?>) value).size());
        }
        if (Map.class.isAssignableFrom(type)) {
            return value -> fits.test(((Map<?, ?>) value).size());
        }
        return type.isArray() ? value -> fits.test(Array.getLength(value)) : null;
    }

    private static @Nullable IntPredicate between(int min, int max) {
        return min < 0 || max < min ? null : count -> count >= min && count <= max;
    }

    private static @Nullable Predicate<Object> text(Annotation constraint) {
        if (constraint instanceof NotBlank) {
            return value -> hasInk((String) value);
        }
        if (constraint instanceof Pattern pattern && pattern.flags().length == 0) {
            var regex = java.util.regex.Pattern.compile(pattern.regexp());
            // Long text is left to the validator, which tries a pattern on it only once every other constraint holds.
            return value -> ((String) value).length() <= PatternMatching.SHORT_TEXT
                    && matchesWithinStack(regex, (String) value);
        }
        // The name comes first, so that this class loads even if the validator is missing.
        if (constraint.annotationType().getSimpleName().equals("CodePointLength")
                && constraint instanceof CodePointLength length
                && length.normalizationStrategy() == CodePointLength.NormalizationStrategy.NONE) {
            IntPredicate fits = between(length.min(), length.max());
            return fits == null
                    ? null
                    : value -> fits.test(((String) value).codePointCount(0, ((String) value).length()));
        }
        if (constraint instanceof Email email && email.regexp().equals(".*")) {
            return value -> ((String) value).length() <= 64
                    && PLAIN_EMAIL.matcher((String) value).matches();
        }
        return null;
    }

    private static boolean matchesWithinStack(java.util.regex.Pattern regex, String text) {
        try {
            return regex.matcher(text).matches();
        } catch (StackOverflowError e) {
            return false;
        }
    }

    private static boolean hasInk(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > ' ' && (c <= '~' || !Character.isWhitespace(c))) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Predicate<Object> number(Annotation constraint, Class<?> type) {
        if (constraint instanceof Positive || constraint instanceof PositiveOrZero) {
            return bound(type, BigDecimal.ZERO, 1, constraint instanceof PositiveOrZero);
        }
        if (constraint instanceof Negative || constraint instanceof NegativeOrZero) {
            return bound(type, BigDecimal.ZERO, -1, constraint instanceof NegativeOrZero);
        }
        if (constraint instanceof Min min) {
            return bound(type, BigDecimal.valueOf(min.value()), 1, true);
        }
        if (constraint instanceof Max max) {
            return bound(type, BigDecimal.valueOf(max.value()), -1, true);
        }
        if (constraint instanceof DecimalMin min) {
            return bound(type, new BigDecimal(min.value()), 1, min.inclusive());
        }
        if (constraint instanceof DecimalMax max) {
            return bound(type, new BigDecimal(max.value()), -1, max.inclusive());
        }
        if (constraint instanceof Digits digits && type == BigDecimal.class) {
            int whole = digits.integer();
            int fraction = digits.fraction();
            return whole < 0 || fraction < 0
                    ? null
                    : value -> value instanceof BigDecimal number
                            && (long) number.precision() - number.scale() <= whole
                            && number.scale() <= fraction;
        }
        return null;
    }

    /** Values on one side of the limit: above it for 1, below it for -1. */
    private static Predicate<Object> bound(Class<?> type, BigDecimal limit, int side, boolean inclusive) {
        int least = inclusive ? 0 : 1;
        if (type == BigDecimal.class) {
            return value -> ((BigDecimal) value).compareTo(limit) * side >= least;
        }
        if (type == Double.class) {
            double nearest = limit.doubleValue();
            int margin = new BigDecimal(nearest).compareTo(limit) == 0 && limit.precision() < 15 ? least : 1;
            return value -> !((Double) value).isNaN() && Double.compare((Double) value, nearest) * side >= margin;
        }
        long whole = limit.longValue();
        if (BigDecimal.valueOf(whole).compareTo(limit) == 0) {
            return value -> Long.compare(((Number) value).longValue(), whole) * side >= least;
        }
        return value -> BigDecimal.valueOf(((Number) value).longValue()).compareTo(limit) * side >= least;
    }
}
