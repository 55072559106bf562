package io.github.amqpcontract.codec.constraint;

import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorFactory;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ElementKind;
import jakarta.validation.Path;
import jakarta.validation.TraversableResolver;
import jakarta.validation.Validation;
import jakarta.validation.ValidationException;
import jakarta.validation.Validator;
import jakarta.validation.metadata.BeanDescriptor;
import jakarta.validation.metadata.ElementDescriptor;
import jakarta.validation.metadata.PropertyDescriptor;
import java.lang.annotation.ElementType;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.validator.HibernateValidator;
import org.hibernate.validator.HibernateValidatorConfiguration;
import org.hibernate.validator.cfg.ConstraintMapping;
import org.jspecify.annotations.Nullable;

/** Hibernate Validator, asked about one object at a time: the walk does the cascading. It starts on first use. */
public final class HibernateValidation {
    /** A broken constraint: on which property (none for the object itself), and where inside it. */
    public record Violation(String property, String below, String message) {}

    private static final ConstraintMessages MESSAGES = new ConstraintMessages();

    static final Validator VALIDATOR = start();

    /** Shorter first, so that [2] comes before [10]. */
    private static final Comparator<Violation> ORDER = Comparator.comparing(Violation::property)
            .thenComparingInt(violation -> violation.below().length())
            .thenComparing(Violation::below)
            .thenComparing(Violation::message);

    private HibernateValidation() {}

    private static Validator start() {
        HibernateValidatorConfiguration configuration = Validation.byProvider(HibernateValidator.class)
                .providerResolver(() -> List.of(new HibernateValidator()))
                .configure();
        ConstraintMapping patterns = configuration.createConstraintMapping();
        patterns.constraintDefinition(jakarta.validation.constraints.Pattern.class)
                .includeExistingValidators(false)
                .validatedBy(PatternValidator.class);
        return configuration
                .addMapping(patterns)
                .ignoreXmlConfiguration()
                .messageInterpolator(MESSAGES)
                .traversableResolver(new NoCascade())
                .enableTraversableResolverResultCache(false)
                .constraintValidatorFactory(new AnyVisibility())
                .buildValidatorFactory()
                .getValidator();
    }

    /** What holds a property's constraints: the property, and the parameter that a Kotlin compiler may have put them on. */
    public static List<ElementDescriptor> descriptors(Class<?> type, String property) {
        BeanDescriptor bean = VALIDATOR.getConstraintsForClass(type);
        List<ElementDescriptor> found = new ArrayList<>();
        Optional.ofNullable(bean.getConstraintsForProperty(property)).ifPresent(found::add);
        PrimaryConstructor primary =
                JavaClass.of(type).isKotlin() ? JavaClass.of(type).constructor() : null;
        if (primary != null && primary.names().contains(property)) {
            Optional.ofNullable(bean.getConstraintsForConstructor(
                            primary.constructor().getParameterTypes()))
                    .ifPresent(constructor -> found.add(constructor
                            .getParameterDescriptors()
                            .get(primary.names().indexOf(property))));
        }
        return found;
    }

    /** What holds the constraints of the class itself, and of its properties other than these. */
    public static List<ElementDescriptor> descriptorsBeside(Class<?> type, Set<String> properties) {
        BeanDescriptor bean = VALIDATOR.getConstraintsForClass(type);
        return Stream.<ElementDescriptor>concat(
                        Stream.of(bean),
                        bean.getConstrainedProperties().stream()
                                .filter(property -> !properties.contains(property.getPropertyName())))
                .toList();
    }

    /** A pattern may take long on long text, so it is tried on that only if nothing else is wrong. */
    static List<Violation> violations(Object object, boolean onParameters) {
        PatternValidator.LONG_TEXT.set(PatternValidator.LongText.SKIP);
        List<Violation> found = run(object, onParameters);
        boolean skipped = PatternValidator.LONG_TEXT.get() == PatternValidator.LongText.SKIPPED;
        PatternValidator.LONG_TEXT.set(PatternValidator.LongText.MATCH);
        return skipped && found.isEmpty() ? run(object, onParameters) : found;
    }

    private static List<Violation> run(Object object, boolean onParameters) {
        List<Violation> found = new ArrayList<>(0);
        if (onParameters) {
            collect("", () -> ofParameters(object), found);
        }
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

    private static Set<ConstraintViolation<Object>> ofParameters(Object object) {
        JavaClass owner = JavaClass.of(object.getClass());
        PrimaryConstructor primary = Objects.requireNonNull(owner.constructor());
        Object[] arguments = primary.names().stream()
                .map(name -> Optional.ofNullable(owner.property(name))
                        .map(JavaProperty::field)
                        .map(field -> JavaTypes.read(field, object))
                        .orElse(null))
                .toArray();
        return VALIDATOR.forExecutables().<Object>validateConstructorParameters(primary.constructor(), arguments);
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
            IssueText.rethrowOutOfMemory(e);
            List<Throwable> causes = IssueText.causes(e);
            Throwable cause = causes.get(causes.size() - 1);
            String why = MESSAGES.isFlooded()
                    ? "breaks too many constraints to list"
                    : (cause instanceof PatternMatching.TooLongException ? "" : "a constraint's validator threw: ")
                            + IssueText.describe(cause);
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
                below += IssueText.key(node.getKey());
            } else if (node.isInIterable()) {
                below += "[" + Objects.toString(node.getIndex(), "") + "]";
            }
            if (node.getKind() == ElementKind.PARAMETER) {
                property = Objects.requireNonNull(
                                JavaClass.of(violation.getRootBeanClass()).constructor())
                        .names()
                        .get(node.as(Path.ParameterNode.class).getParameterIndex());
            } else if (node.getKind() == ElementKind.PROPERTY && property.isEmpty()) {
                property = node.getName();
            } else if (node.getKind() == ElementKind.PROPERTY) {
                below = IssueText.join(below, node.getName());
            }
        }
        return new Violation(property, below, IssueText.shorten(violation.getMessage(), 400));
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
