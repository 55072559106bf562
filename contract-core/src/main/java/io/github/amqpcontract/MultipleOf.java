package io.github.amqpcontract;

import io.github.amqpcontract.codec.model.ValueLimits;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The number is a whole multiple of a step, as JSON Schema's {@code multipleOf} asks. Only its value counts, so {@code 12.5000} is
 * a multiple of {@code 0.01}, though {@code @Digits} would refuse it.
 */
@Documented
@Constraint(validatedBy = MultipleOf.Check.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
public @interface MultipleOf {
    /** The step, as a decimal number above zero. */
    String value();

    String message() default "must be a multiple of {value}";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};

    /** Public only because the validator makes it. */
    final class Check implements ConstraintValidator<MultipleOf, Number> {
        private BigDecimal step = BigDecimal.ONE;

        @Override
        public void initialize(MultipleOf constraint) {
            step = new BigDecimal(constraint.value());
            if (step.signum() <= 0) {
                throw new IllegalArgumentException("@MultipleOf needs a step above zero, not " + step);
            }
        }

        @Override
        public boolean isValid(@Nullable Number value, ConstraintValidatorContext context) {
            if (value == null) {
                return true;
            }
            if ((value instanceof Double || value instanceof Float) && !Double.isFinite(value.doubleValue())) {
                return false;
            }
            BigDecimal number = new BigDecimal(value.toString());
            return !ValueLimits.isHuge(number) && number.remainder(step).signum() == 0;
        }
    }
}
