package io.github.amqpcontract.codec.constraint;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.github.amqpcontract.codec.issue.IssueText;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.UnexpectedTypeException;
import jakarta.validation.ValidationException;
import jakarta.validation.metadata.BeanDescriptor;
import jakarta.validation.metadata.ConstraintDescriptor;
import jakarta.validation.metadata.PropertyDescriptor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds constraints that cannot apply. The validator notices one only when it meets a value, so it is given some. */
final class ConstraintApplicability {
    private static final Pattern NO_VALIDATOR =
            Pattern.compile("constraint '(?:.*?[.$])?(\\w+)' validating type '(.*?)'");

    private ConstraintApplicability() {}

    static List<String> problems(Class<?> type, List<Field> fields) {
        BeanDescriptor bean;
        try {
            bean = HibernateValidation.VALIDATOR.getConstraintsForClass(type);
        } catch (RuntimeException e) {
            return List.of(type.getSimpleName() + ": " + explain(e));
        }
        Set<String> problems = new TreeSet<>();
        for (ConstraintDescriptor<?> constraint : bean.getConstraintDescriptors()) {
            if (constraint.getComposingConstraints().isEmpty() && !accepts(constraint, type)) {
                problems.add(type.getSimpleName() + ": @"
                        + constraint.getAnnotation().annotationType().getSimpleName()
                        + " has no validator for this type. Remove it, or add one.");
            }
        }
        Map<String, @Nullable Object> samples = new LinkedHashMap<>();
        for (PropertyDescriptor property : bean.getConstrainedProperties()) {
            samples.put(property.getPropertyName(), null);
        }
        for (Field field : fields) {
            samples.put(field.getName(), sample(TypeFactory.defaultInstance().constructType(field.getGenericType())));
        }
        samples.forEach((name, sample) -> {
            try {
                HibernateValidation.tryValue(type, name, sample);
            } catch (RuntimeException e) {
                // HV000028: the validator was found and started, and only dislikes the sample.
                if (!String.valueOf(e.getMessage()).startsWith("HV000028")) {
                    problems.add(type.getSimpleName() + "." + name + ": " + explain(e));
                }
            }
        });
        return new ArrayList<>(problems);
    }

    private static boolean accepts(ConstraintDescriptor<?> constraint, Class<?> type) {
        TypeFactory types = TypeFactory.defaultInstance();
        return constraint.getConstraintValidatorClasses().stream()
                .map(validator -> types.findTypeParameters(types.constructType(validator), ConstraintValidator.class))
                .anyMatch(parameters -> parameters.length < 2 || parameters[1].isTypeOrSuperTypeOf(type));
    }

    /** Containers with one element each, down to a null. */
    private static @Nullable Object sample(JavaType type) {
        if (type.hasRawClass(Optional.class)) {
            return Optional.ofNullable(sample(type.containedTypeOrUnknown(0)));
        }
        if (type.hasRawClass(Set.class)) {
            return Collections.singleton(sample(type.getContentType()));
        }
        if (type.isCollectionLikeType() && type.isTypeOrSuperTypeOf(List.class)) {
            return Collections.singletonList(sample(type.getContentType()));
        }
        return type.hasRawClass(Map.class) ? Collections.singletonMap(null, sample(type.getContentType())) : null;
    }

    private static String explain(RuntimeException e) {
        Matcher names = NO_VALIDATOR.matcher(String.valueOf(e.getMessage()));
        if (e instanceof UnexpectedTypeException && names.find()) {
            String target = names.group(2).replaceAll("\\b[a-z]\\w*\\.", "");
            return "@" + names.group(1) + " cannot apply to " + target + ". "
                    + (target.startsWith("Optional<") || target.startsWith("List<") || target.startsWith("Set<")
                            ? "To check what it holds, put the constraint on the type argument."
                            : "Remove it, or use a constraint for that type.");
        }
        Throwable cause =
                e instanceof ValidationException && e.getCause() instanceof RuntimeException inner ? inner : e;
        return "a constraint cannot be used. Correct or remove it: "
                + IssueText.describe(cause).replaceFirst("^HV\\d+: ", "");
    }
}
