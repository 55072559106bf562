package io.github.amqpcontract.codec.constraint;

import jakarta.validation.MessageInterpolator;
import jakarta.validation.ValidationException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;

/** Constraint messages that are the same in every locale, need no expression language and never quote the value. */
final class ConstraintMessages implements MessageInterpolator {
    /** The validator keeps every violation, and a body can hold millions. Asking for a message is our only hook. */
    private static final int BUDGET = 100_000;

    /** An absent value costs 1: it is dropped later, and a valid payload may hold many. */
    private static final int COST = 100;

    private static final ThreadLocal<int[]> COUNT = ThreadLocal.withInitial(() -> new int[1]);
    private static final Pattern VALUE = Pattern.compile("\\$\\{[^}]*validatedValue[^}]*}");

    private final MessageInterpolator parameters =
            new ParameterMessageInterpolator(Set.of(Locale.ROOT), Locale.ROOT, false);

    void startCounting() {
        COUNT.get()[0] = 0;
    }

    boolean isFlooded() {
        return COUNT.get()[0] > BUDGET;
    }

    @Override
    public String interpolate(String template, Context context) {
        boolean absent = context.getValidatedValue() == null;
        COUNT.get()[0] += absent ? 1 : COST;
        if (isFlooded()) {
            throw new ValidationException("too many violations");
        }
        return absent ? template : parameters.interpolate(withoutExpressions(template, context), context, Locale.ROOT);
    }

    @Override
    public String interpolate(String template, Context context, Locale locale) {
        return interpolate(template, context);
    }

    private static String withoutExpressions(String template, Context context) {
        Map<String, Object> attributes = context.getConstraintDescriptor().getAttributes();
        Object constraint = context.getConstraintDescriptor().getAnnotation();
        String orEqual = Boolean.TRUE.equals(attributes.get("inclusive")) ? "or equal to " : "";
        if (template.startsWith("{org.hibernate.")
                && (constraint instanceof DurationMin || constraint instanceof DurationMax)) {
            StringBuilder text = new StringBuilder("must be ")
                    .append(constraint instanceof DurationMin ? "longer than " : "shorter than ")
                    .append(orEqual);
            int bare = text.length();
            for (String unit : new String[] {"days", "hours", "minutes", "seconds", "millis", "nanos"}) {
                if (!Long.valueOf(0).equals(attributes.get(unit))) {
                    text.append(attributes.get(unit)).append(' ').append(unit).append(' ');
                }
            }
            return text.length() == bare ? text + "0" : text.toString().strip();
        }
        return switch (template) {
            case "{jakarta.validation.constraints.DecimalMin.message}" -> "must be greater than " + orEqual + "{value}";
            case "{jakarta.validation.constraints.DecimalMax.message}" -> "must be less than " + orEqual + "{value}";
            case "{org.hibernate.validator.constraints.LuhnCheck.message}",
                    "{org.hibernate.validator.constraints.Mod10Check.message}",
                    "{org.hibernate.validator.constraints.Mod11Check.message}" -> "has a wrong check digit";
            default -> VALUE.matcher(template).replaceAll("the value");
        };
    }
}
