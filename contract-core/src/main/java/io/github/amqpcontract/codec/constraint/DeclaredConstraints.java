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
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Jakarta constraints of one class. They are found by reflection, since starting the validator is slow. */
public final class DeclaredConstraints {
    private static final Pattern GETTER = Pattern.compile("(get|is|has).+");

    /**
     * The constraints of one field or getter, as a test that needs no validator.
     *
     * @param component the constructor's parameter that it stands for, which is not checked unless it travels
     */
    public record Quick(
            AccessibleObject accessor,
            Predicate<Object> test,
            @Nullable String component) {}

    private final Class<?> type;
    private final List<Quick> quickChecks = new ArrayList<>();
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
            Parameter parameter = primary.constructor().getParameters()[i];
            if (field != null && !on(field).containsAll(on(parameter))) {
                onParameters = true;
                addQuickCheck(parameter, parameter.getAnnotatedType(), field, null);
            }
        }
    }

    /** The constraints that an instance breaks, not counting those of the objects inside it. */
    public List<HibernateValidation.Violation> violations(Object instance) {
        return HibernateValidation.violations(instance, onParameters);
    }

    /** Whether some constraint has no quick check. */
    public boolean needValidator() {
        return needValidator;
    }

    /** Leaves out those of the components that, going by their names, do not travel in the message. */
    public List<Quick> quickChecks(Predicate<String> travels) {
        return quickChecks.stream()
                .filter(quick -> quick.component() == null || travels.test(quick.component()))
                .toList();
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
        JavaClass owner = JavaClass.of(type);
        PrimaryConstructor primary = owner.constructor();
        JavaProperty property = owner.property(field.getName());
        Method getter = property == null ? null : property.getter();
        boolean component = getter != null
                && primary != null
                && primary.names().contains(field.getName())
                && (type.isRecord() || (owner.isKotlin() && !field.isAnnotationPresent(JsonIgnore.class)));
        AccessibleObject accessor = getter != null && type.isRecord() ? getter : field;
        if (!addQuickCheck(field, field.getAnnotatedType(), accessor, component ? field.getName() : null)) {
            slowFields.add(field);
        }
    }

    /** False if only the validator can check the constraints at this place. */
    private boolean addQuickCheck(
            AnnotatedElement place, AnnotatedType checked, AccessibleObject accessor, @Nullable String component) {
        Predicate<Object> test = accessor.trySetAccessible() ? QuickChecks.of(on(place), checked) : null;
        if (test == null) {
            needValidator = true;
        } else {
            quickChecks.add(new Quick(accessor, test, component));
        }
        return test != null;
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
        if (component == null && GETTER.matcher(method.getName()).matches()) {
            addQuickCheck(method, method.getAnnotatedReturnType(), method, null);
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
