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
interface ValueShape {
    void check(Object value, PayloadValidator validator) throws InvalidPayloadException;

    /** A scalar, or a type whose inside is its own serializer's business. */
    record Leaf(Class<?> type) implements ValueShape {
        private static final int MAX_DIGITS = 980;
        private static final int MAX_SCALE = 1000;
        static final String HUGE = "must have at most " + MAX_DIGITS + " digits and a scale within " + MAX_SCALE;

        static boolean isHuge(BigDecimal number) {
            return Math.abs((long) number.scale()) > MAX_SCALE || number.precision() > MAX_DIGITS;
        }

        @Override
        public void check(Object value, PayloadValidator validator) throws InvalidPayloadException {
            String problem = validator.expect(type, value) ? problem(value) : null;
            if (problem != null) {
                validator.report(problem);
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
    record Maybe(ValueShape content) implements ValueShape {
        @Override
        public void check(Object value, PayloadValidator validator) throws InvalidPayloadException {
            if (value instanceof Optional<?> optional && optional.isPresent()) {
                content.check(optional.get(), validator);
            } else if (value instanceof OptionalDouble optional && optional.isPresent()) {
                content.check(optional.getAsDouble(), validator);
            }
        }
    }

    /** A collection or an array. */
    record Many(Class<?> type, ValueShape element, boolean nullable) implements ValueShape {
        @Override
        public void check(Object value, PayloadValidator validator) throws InvalidPayloadException {
            if (!validator.expect(type, value)) {
                return;
            }
            validator.enter();
            if (type.isArray()) {
                for (int i = 0, length = Array.getLength(value); i < length; i++) {
                    validator.atIndex(i);
                    validator.visit(
                            element, value instanceof Object[] items ? items[i] : Array.get(value, i), nullable);
                }
            } else {
                int index = 0;
                for (Object item : (Iterable<?>) value) {
                    validator.atIndex(index++);
                    validator.visit(element, item, nullable);
                }
            }
            validator.leave();
        }
    }

    /** A map. */
    record Table(ValueShape key, ValueShape content, boolean nullable) implements ValueShape {
        private static final int MAX_KEY = StreamReadConstraints.DEFAULT_MAX_NAME_LEN;

        @Override
        public void check(Object value, PayloadValidator validator) throws InvalidPayloadException {
            if (!validator.expect(Map.class, value)) {
                return;
            }
            validator.enter();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                validator.at(entry.getKey());
                if (entry.getKey() == null) {
                    validator.report("the key must not be null");
                } else if (entry.getKey() instanceof String text && text.length() > MAX_KEY) {
                    validator.report("the key must have at most " + MAX_KEY + " characters");
                } else {
                    key.check(entry.getKey(), validator);
                }
                validator.visit(content, entry.getValue(), nullable);
            }
            validator.leave();
        }
    }

    /** A sealed type, or one whose annotations list its subtypes. If it is open, unlisted classes pass unchecked. */
    record Union(Class<?> type, Map<Class<?>, ValueShape> cases, boolean open) implements ValueShape {
        @Override
        public void check(Object value, PayloadValidator validator) throws InvalidPayloadException {
            ValueShape shape =
                    cases.get(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
            if (shape != null) {
                shape.check(value, validator);
            } else if (!open || !type.isInstance(value)) {
                validator.report("must be a case of " + type.getTypeName() + ", but is a "
                        + value.getClass().getTypeName());
            }
        }
    }
}
