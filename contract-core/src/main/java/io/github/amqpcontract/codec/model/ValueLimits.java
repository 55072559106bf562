package io.github.amqpcontract.codec.model;

import io.github.amqpcontract.wire.Sendable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The limits on single values, which hold for reading and for writing alike. */
public final class ValueLimits {
    public static final int MAX_EQUAL_HASHES = 200;

    private static final int MAX_DIGITS = 980;
    private static final int MAX_SCALE = 1000;

    public static final String HUGE = "must have at most " + MAX_DIGITS + " digits and a scale within " + MAX_SCALE;
    public static final String CROWDED = "must have at most " + MAX_EQUAL_HASHES + " elements with one hash code";

    /** A hash table sorts these when they collide, and so stays fast. */
    private static final Set<Class<?>> SORTED_ON_COLLISION = Set.of(
            String.class,
            Integer.class,
            Long.class,
            Double.class,
            UUID.class,
            BigDecimal.class,
            BigInteger.class,
            Instant.class);

    private ValueLimits() {}

    public static boolean isHuge(BigDecimal number) {
        return Math.abs((long) number.scale()) > MAX_SCALE || number.precision() > MAX_DIGITS;
    }

    /** What JSON cannot carry of a scalar; null if it can carry all. */
    public static @Nullable String problem(Object value) {
        if (value instanceof String text) {
            return Sendable.textProblem(text);
        }
        if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue()) ? null : "must be a finite number";
        }
        if (value instanceof BigDecimal number) {
            return isHuge(number) ? HUGE : null;
        }
        if (value instanceof BigInteger number) {
            return problem(new BigDecimal(number));
        }
        return value instanceof Character ? problem(value.toString()) : null;
    }

    /** Whether a set of these gets slow when their hash codes are equal. */
    public static boolean canCrowd(Class<?> element) {
        return !element.isEnum() && !SORTED_ON_COLLISION.contains(element);
    }

    /** Whether so many different elements share a hash code that a set of them would take quadratic time. */
    public static boolean isCrowded(Collection<?> elements) {
        if (elements.size() <= MAX_EQUAL_HASHES) {
            return false;
        }
        int[] hashes = elements.stream().mapToInt(Objects::hashCode).sorted().toArray();
        Map<Integer, Set<Object>> suspects = new HashMap<>();
        for (int i = MAX_EQUAL_HASHES; i < hashes.length; i++) {
            if (hashes[i] == hashes[i - MAX_EQUAL_HASHES]) {
                suspects.computeIfAbsent(hashes[i], hash -> new HashSet<>());
            }
        }
        // Repeats of one element share a hash code too, but cost nothing.
        return !suspects.isEmpty()
                && elements.stream().anyMatch(element -> {
                    Set<Object> different = suspects.get(Objects.hashCode(element));
                    return different != null && different.add(element) && different.size() > MAX_EQUAL_HASHES;
                });
    }
}
