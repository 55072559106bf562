package io.github.amqpcontract.codec;

import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorFactory;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ElementKind;
import jakarta.validation.Path;
import jakarta.validation.TraversableResolver;
import jakarta.validation.Validation;
import jakarta.validation.ValidationException;
import jakarta.validation.Validator;
import jakarta.validation.metadata.PropertyDescriptor;
import java.lang.annotation.ElementType;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.hibernate.validator.HibernateValidator;
import org.jspecify.annotations.Nullable;

/** Hibernate Validator, asked about one object at a time: the walk does the cascading. It starts on first use. */
final class HibernateValidation {
    /** A broken constraint: on which property (none for the object itself), and where inside it. */
    record Violation(String property, String below, String message) {}

    private static final ConstraintMessages MESSAGES = new ConstraintMessages();

    static final Validator VALIDATOR = Validation.byProvider(HibernateValidator.class)
            .providerResolver(() -> List.of(new HibernateValidator()))
            .configure()
            .ignoreXmlConfiguration()
            .messageInterpolator(MESSAGES)
            .traversableResolver(new NoCascade())
            .enableTraversableResolverResultCache(false)
            .constraintValidatorFactory(new AnyVisibility())
            .buildValidatorFactory()
            .getValidator();

    /** Shorter first, so that [2] comes before [10]. */
    private static final Comparator<Violation> ORDER = Comparator.comparing(Violation::property)
            .thenComparingInt(violation -> violation.below().length())
            .thenComparing(Violation::below)
            .thenComparing(Violation::message);

    private HibernateValidation() {}

    static List<Violation> violations(Object object) {
        List<Violation> found = new ArrayList<>(0);
        if (!collect("", () -> VALIDATOR.validate(object), found)) {
            // One property's failure must not hide what is wrong with the others.
            for (PropertyDescriptor property :
                    VALIDATOR.getConstraintsForClass(object.getClass()).getConstrainedProperties()) {
                String name = property.getPropertyName();
                collect(name, () -> VALIDATOR.validateProperty(object, name), found);
            }
        }
        return found.isEmpty() ? found : found.stream().distinct().sorted(ORDER).toList();
    }

    /** Adds what a run of the validator finds. If the run breaks off, adds why and returns false. */
    private static boolean collect(
            String property, Supplier<Set<ConstraintViolation<Object>>> run, List<Violation> found) {
        MESSAGES.startCounting();
        try {
            for (ConstraintViolation<Object> violation : run.get()) {
                // Whether a value may be absent is the schema's to say, and an absent one breaks no constraint.
                if (violation.getInvalidValue() != null) {
                    found.add(located(violation));
                }
            }
            return true;
        } catch (ValidationException e) {
            JsonIssues.rethrowOutOfMemory(e);
            List<Throwable> causes = JsonIssues.causes(e);
            String why = MESSAGES.isFlooded()
                    ? "breaks too many constraints to list"
                    : "a constraint's validator threw: " + JsonIssues.describe(causes.get(causes.size() - 1));
            found.remove(new Violation("", "", why));
            found.add(new Violation(property, "", why));
            return false;
        }
    }

    /** Throws if a constraint of the property cannot be evaluated. */
    static void tryValue(Class<?> type, String property, @Nullable Object value) {
        MESSAGES.startCounting();
        VALIDATOR.validateValue(type, property, value);
    }

    private static Violation located(ConstraintViolation<?> violation) {
        String property = "";
        String below = "";
        for (Path.Node node : violation.getPropertyPath()) {
            if (node.getKey() != null) {
                below += PayloadValidator.key(node.getKey());
            } else if (node.isInIterable()) {
                below += "[" + Objects.toString(node.getIndex(), "") + "]";
            }
            if (node.getKind() == ElementKind.PROPERTY && property.isEmpty()) {
                property = node.getName();
            } else if (node.getKind() == ElementKind.PROPERTY) {
                below = PayloadValidator.join(below, node.getName());
            }
        }
        return new Violation(property, below, JsonIssues.shorten(violation.getMessage(), 400));
    }

    private static final class NoCascade implements TraversableResolver {
        @Override
        public boolean isReachable(Object bean, Path.Node node, Class<?> root, Path path, ElementType kind) {
            return true;
        }

        @Override
        public boolean isCascadable(Object bean, Path.Node node, Class<?> root, Path path, ElementType kind) {
            return false;
        }
    }

    /** A user's validator may be as private as the record it checks. */
    private static final class AnyVisibility implements ConstraintValidatorFactory {
        private final ConstraintValidatorFactory standard = Validation.byProvider(HibernateValidator.class)
                .providerResolver(() -> List.of(new HibernateValidator()))
                .configure()
                .getDefaultConstraintValidatorFactory();

        @Override
        public <T extends ConstraintValidator<?, ?>> T getInstance(Class<T> type) {
            if (type.getName().startsWith("org.hibernate.") || !JavaTypes.open(type)) {
                return standard.getInstance(type);
            }
            try {
                Constructor<T> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                return constructor.newInstance();
            } catch (ReflectiveOperationException e) {
                throw new ValidationException(type.getName() + " needs a constructor without parameters", e);
            }
        }

        @Override
        public void releaseInstance(ConstraintValidator<?, ?> validator) {}
    }
}
