package io.github.amqpcontract.codec.constraint;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.LibraryVersions;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import jakarta.validation.Constraint;
import java.lang.annotation.Annotation;
import java.lang.annotation.Repeatable;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Jakarta constraints of one class. They are found by reflection, since starting the validator is slow. */
public final class DeclaredConstraints {
    private static final Pattern GETTER = Pattern.compile("(get|is|has).+");

    private final Class<?> type;
    private final Map<String, Predicate<Object>> quickChecks = new HashMap<>();
    private final List<Field> slowFields = new ArrayList<>();
    private final List<String> misplaced = new ArrayList<>();
    private boolean needValidator;
    private boolean onParameters;

    public DeclaredConstraints(Class<?> type) {
        this.type = type;
        for (Class<?> ancestor : JavaTypes.ancestors(type)) {
            if (!JavaTypes.isJdk(ancestor)) {
                needValidator |= !on(ancestor).isEmpty();
                Arrays.stream(ancestor.getDeclaredFields()).forEach(this::scan);
                Arrays.stream(ancestor.getDeclaredMethods()).forEach(this::scan);
            }
        }
        PrimaryConstructor primary =
                JavaClass.of(type).isKotlin() ? JavaClass.of(type).constructor() : null;
        for (int i = 0; primary != null && i < primary.names().size(); i++) {
            // Older Kotlin compilers put an annotation with no use-site target on the parameter alone.
            JavaProperty property = JavaClass.of(type).property(primary.names().get(i));
            Field field = property == null ? null : property.field();
            onParameters |= field != null
                    && !on(field).containsAll(on(primary.constructor().getParameters()[i]));
        }
        needValidator |= onParameters;
    }

    /** The constraints that an instance breaks, not counting those of the objects inside it. */
    public List<HibernateValidation.Violation> violations(Object instance) {
        return HibernateValidation.violations(instance, onParameters);
    }

    /** Whether some constraint has no quick check. */
    public boolean needValidator() {
        return needValidator;
    }

    public Predicate<Object> quickCheck(String component) {
        return quickChecks.getOrDefault(component, QuickChecks.ANYTHING);
    }

    /** The constraints that cannot apply. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>(misplaced);
        problems.sort(null);
        if (needValidator || !quickChecks.isEmpty()) {
            Optional<String> unusable = LibraryVersions.validatorProblem();
            unusable.ifPresent(problems::add);
            if (unusable.isEmpty() && needValidator) {
                try {
                    problems.addAll(ConstraintApplicability.problems(type, slowFields));
                } catch (LinkageError e) {
                    problems.add(LibraryVersions.validatorNeeded("the one on the class path does not start: " + e));
                }
            }
        }
        return problems;
    }

    private void scan(Field field) {
        if (Modifier.isStatic(field.getModifiers()) || (on(field).isEmpty() && !inside(field.getAnnotatedType()))) {
            return;
        }
        // A quick check gets what the accessor returns, so that must be the field's value.
        PrimaryConstructor primary = JavaClass.of(type).constructor();
        boolean plain = JavaClass.of(type).isDeclarative()
                && primary != null
                && primary.names().contains(field.getName())
                && (type.isRecord()
                        || (field.getDeclaringClass() == type
                                && !field.isAnnotationPresent(JsonIgnore.class)
                                && Modifier.isFinal(type.getModifiers())
                                && hasGetter(field)));
        Predicate<Object> quick = plain ? QuickChecks.of(on(field), field.getAnnotatedType()) : null;
        if (quick == null) {
            needValidator = true;
            slowFields.add(field);
        } else {
            quickChecks.put(field.getName(), quick);
        }
    }

    private boolean hasGetter(Field field) {
        JavaProperty property = JavaClass.of(type).property(field.getName());
        return property != null && property.getter() != null;
    }

    private void scan(Method method) {
        if (Modifier.isStatic(method.getModifiers())
                || method.getParameterCount() > 0
                || method.isSynthetic()
                || (JavaClass.of(type).isKotlin() && method.getName().matches("component\\d+"))
                || (on(method).isEmpty() && !inside(method.getAnnotatedReturnType()))) {
            return;
        }
        JavaProperty component = type.isRecord() ? JavaClass.of(type).property(method.getName()) : null;
        if (component == null) {
            needValidator |= GETTER.matcher(method.getName()).matches();
        }
        boolean checked = component == null
                ? GETTER.matcher(method.getName()).matches()
                : on(Objects.requireNonNull(component.field())).containsAll(on(method));
        if (!checked) {
            misplaced.add(method.getDeclaringClass().getSimpleName() + "." + method.getName() + "(): a constraint on"
                    + " this method would never be checked. Put it on a component, or name the method isX or getX.");
        }
    }

    /** The constraints written on an element, repeated ones included. */
    public static List<Annotation> on(AnnotatedElement element) {
        List<Annotation> found = new ArrayList<>();
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().isAnnotationPresent(Constraint.class)) {
                found.add(annotation);
            }
            for (Method member : annotation.annotationType().getDeclaredMethods()) {
                Class<?> repeated = member.getReturnType().getComponentType();
                if (repeated != null
                        && repeated.isAnnotationPresent(Constraint.class)
                        && repeated.isAnnotationPresent(Repeatable.class)) {
                    found.addAll(List.of(element.getAnnotationsByType(repeated.asSubclass(Annotation.class))));
                }
            }
        }
        return found;
    }

    /** Whether there is a constraint on one of the type's arguments, however deep. */
    static boolean inside(AnnotatedType type) {
        if (type instanceof AnnotatedArrayType array) {
            return inside(array.getAnnotatedGenericComponentType());
        }
        return arguments(type).anyMatch(argument -> !on(argument).isEmpty() || inside(argument));
    }

    private static Stream<AnnotatedType> arguments(AnnotatedType type) {
        if (type instanceof AnnotatedParameterizedType generic) {
            return Arrays.stream(generic.getAnnotatedActualTypeArguments());
        }
        return type instanceof AnnotatedWildcardType wildcard
                ? Arrays.stream(wildcard.getAnnotatedUpperBounds())
                : Stream.empty();
    }
}
