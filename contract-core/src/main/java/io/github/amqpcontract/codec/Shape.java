package io.github.amqpcontract.codec;

import com.fasterxml.jackson.core.StreamReadConstraints;
import io.github.amqpcontract.wire.Sendable;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What a value of some type must be like. Shapes form a graph that mirrors the types, cycles included. */
interface Shape {
    void check(Object value, Walk walk) throws Refusal;

    /** A scalar, or a type whose inside is its own serializer's business. */
    record Leaf(Class<?> type) implements Shape {
        private static final int MAX_DIGITS = 980;
        private static final int MAX_SCALE = 1000;
        static final String HUGE = "must have at most " + MAX_DIGITS + " digits and a scale within " + MAX_SCALE;

        static boolean isHuge(BigDecimal number) {
            return Math.abs((long) number.scale()) > MAX_SCALE || number.precision() > MAX_DIGITS;
        }

        @Override
        public void check(Object value, Walk walk) throws Refusal {
            String problem = walk.expect(type, value) ? problem(value) : null;
            if (problem != null) {
                walk.report(problem);
            }
        }

        boolean accepts(Object value) {
            return type.isInstance(value) && problem(value) == null;
        }

        private static @Nullable String problem(Object value) {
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
    }

    /** An {@code Optional}, or one of its primitive kin. */
    record Maybe(Shape content) implements Shape {
        @Override
        public void check(Object value, Walk walk) throws Refusal {
            if (value instanceof Optional<?> optional && optional.isPresent()) {
                content.check(optional.get(), walk);
            } else if (value instanceof OptionalDouble optional && optional.isPresent()) {
                content.check(optional.getAsDouble(), walk);
            }
        }
    }

    /** A collection or an array. */
    record Many(Class<?> type, Shape element, boolean nullable) implements Shape {
        @Override
        public void check(Object value, Walk walk) throws Refusal {
            if (!walk.expect(type, value)) {
                return;
            }
            walk.enter();
            if (type.isArray()) {
                for (int i = 0, length = Array.getLength(value); i < length; i++) {
                    walk.atIndex(i);
                    walk.visit(element, value instanceof Object[] items ? items[i] : Array.get(value, i), nullable);
                }
            } else {
                int index = 0;
                for (Object item : (Iterable<?>) value) {
                    walk.atIndex(index++);
                    walk.visit(element, item, nullable);
                }
            }
            walk.leave();
        }
    }

    /** A map. */
    record Table(Shape key, Shape content, boolean nullable) implements Shape {
        private static final int MAX_KEY = StreamReadConstraints.DEFAULT_MAX_NAME_LEN;

        @Override
        public void check(Object value, Walk walk) throws Refusal {
            if (!walk.expect(Map.class, value)) {
                return;
            }
            walk.enter();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                walk.at(entry.getKey());
                if (entry.getKey() == null) {
                    walk.report("the key must not be null");
                } else if (entry.getKey() instanceof String text && text.length() > MAX_KEY) {
                    walk.report("the key must have at most " + MAX_KEY + " characters");
                } else {
                    key.check(entry.getKey(), walk);
                }
                walk.visit(content, entry.getValue(), nullable);
            }
            walk.leave();
        }
    }

    /** A sealed type, or one whose annotations list its subtypes. If it is open, unlisted classes pass unchecked. */
    record Union(Class<?> type, Map<Class<?>, Shape> cases, boolean open) implements Shape {
        @Override
        public void check(Object value, Walk walk) throws Refusal {
            Shape shape =
                    cases.get(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
            if (shape != null) {
                shape.check(value, walk);
            } else if (!open || !type.isInstance(value)) {
                walk.report("must be a case of " + type.getTypeName() + ", but is a "
                        + value.getClass().getTypeName());
            }
        }
    }
}
